fun main() {
    val (n) = readLine()!!.split(" ").map { it.toInt() }
    val moves = readLine()!!.split(" ").map { it.toInt() }
    println((moves.reversed() + (1..n)).distinct().joinToString(" "))
}
