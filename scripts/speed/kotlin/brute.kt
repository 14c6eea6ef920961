fun main() {
    val (n) = readLine()!!.split(" ").map { it.toInt() }
    val stack = (1..n).toMutableList()
    for (item in readLine()!!.split(" ").map { it.toInt() }) {
        stack.remove(item)
        stack.add(0, item)
    }
    println(stack.joinToString(" "))
}
