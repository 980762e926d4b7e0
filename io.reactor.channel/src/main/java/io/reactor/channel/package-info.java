/**
 * Event loops, channels, pipelines and the bootstraps that make them. Begin with
 * {@link io.reactor.channel.ServerBootstrap} or {@link io.reactor.channel.Bootstrap}.
 *
 * <p>Handlers run on their channel's loop, and must not block it. Channels, contexts and pipelines may be used from any
 * thread; a builder belongs to one thread at a time. Whoever is handed a message owns it until they hand it on.
 */
package io.reactor.channel;
