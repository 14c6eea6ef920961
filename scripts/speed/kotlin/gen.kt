import kotlin.random.Random

fun main(args: Array<String>) {
    val rng = Random(args[0].toLong())
    val (n, m) = List(2) { rng.nextInt(20) + 1 }
    println("$n $m")
    println(List(m) { rng.nextInt(n) + 1 }.joinToString(" "))
}
