import org.jspecify.annotations.NullMarked;

/** Decoders, encoders, framing and text. */
@NullMarked
module io.reactor.codec {
    requires transitive io.reactor.channel;

    exports io.reactor.codec;
}
