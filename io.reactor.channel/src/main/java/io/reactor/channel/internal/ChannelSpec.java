package io.reactor.channel.internal;

import io.reactor.base.AttributeKey;
import io.reactor.base.Attributes;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPipeline;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a bootstrap has been told about the channels to make. It never changes. */
public final class ChannelSpec {
    final ChannelKind kind;
    final Options options;
    final @Nullable Consumer<Attributes> attributes;

    private final @Nullable Consumer<ChannelPipeline> initializer;

    private ChannelSpec(
            ChannelKind kind,
            Options options,
            @Nullable Consumer<Attributes> attributes,
            @Nullable Consumer<ChannelPipeline> initializer) {
        this.kind = kind;
        this.options = options;
        this.attributes = attributes;
        this.initializer = initializer;
    }

    public static ChannelSpec of(ChannelKind kind) {
        return new ChannelSpec(kind, Options.defaults(kind), null, null);
    }

    public @Nullable Consumer<ChannelPipeline> initializer() {
        return initializer;
    }

    public <T> ChannelSpec withOption(ChannelOption<T> option, T value) {
        return new ChannelSpec(kind, options.with(option, value), attributes, initializer);
    }

    public <T> ChannelSpec withAttribute(AttributeKey<T> key, T value) {
        Objects.requireNonNull(key, "key");
        Objects.requireNonNull(value, "value");
        return new ChannelSpec(kind, options, append(attributes, target -> target.set(key, value)), initializer);
    }

    public ChannelSpec withInitializer(Consumer<ChannelPipeline> next) {
        return new ChannelSpec(
                kind, options, attributes, append(initializer, Objects.requireNonNull(next, "initializer")));
    }

    private static <T> Consumer<T> append(@Nullable Consumer<T> first, Consumer<T> second) {
        return first == null ? second : first.andThen(second);
    }
}
