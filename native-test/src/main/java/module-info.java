/** Holds no code of its own: its tests are the contract that every transport keeps. */
module io.reactor.natives.test {
    requires io.reactor.codec;
    requires io.reactor.natives.linux;
}
