/** A channel without a socket, thread or clock, for testing handlers. */
package io.reactor.channel.testing;
