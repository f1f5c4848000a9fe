// Command empty does nothing. It is the floor that a hook's time is measured against.
package main

func main() {}
