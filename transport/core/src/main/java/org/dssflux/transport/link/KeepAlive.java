package org.dssflux.transport.link;

import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioChannelOption;
import java.util.List;
import jdk.net.ExtendedSocketOptions;

/**
 * Has the kernel probe a quiet connection after seconds, and not hours. A plain peer has no heartbeats, and if it closes
 * while we do not read, its end waits behind its unsent bytes until its kernel drops both without a word.
 */
final class KeepAlive {
    private static final int SECONDS = 10;

    /** The time to the first probe, and between probes. The native options go by name, since their jars are optional. */
    private static final List<ChannelOption<Integer>> TIMES = List.of(
            NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE),
            NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL),
            ChannelOption.valueOf("io.netty.channel.epoll.EpollChannelOption#TCP_KEEPIDLE"),
            ChannelOption.valueOf("io.netty.channel.epoll.EpollChannelOption#TCP_KEEPINTVL"));

    private KeepAlive() {}

    /** A channel passes over the options that are not its transport's. */
    static void enable(ChannelConfig config) {
        config.setOption(ChannelOption.SO_KEEPALIVE, true);
        TIMES.forEach(option -> config.setOption(option, SECONDS));
    }
}
