package org.dssflux.transport.link;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.DuplexChannel;

/**
 * Keeps an epoll channel writing after its input has ended. Netty then takes the socket out of its epoll set and never puts
 * it back (4.2.21 and 4.2.22, after https://github.com/netty/netty/pull/16689), so asking to read fails the channel, and so
 * does a write that has to wait for room. Registering the channel anew before each flush puts it back.
 */
final class HalfClosedEpoll extends ChannelOutboundHandlerAdapter {
    /** Completes when the latest flush has been passed on. */
    private ChannelPromise flushed;

    private HalfClosedEpoll(Channel channel) {
        this.flushed = channel.newPromise().setSuccess();
    }

    static void install(Channel channel) {
        // By name, since the transport's jar is optional.
        if (channel.getClass().getName().equals("io.netty.channel.epoll.EpollSocketChannel")) {
            channel.pipeline().addFirst(new HalfClosedEpoll(channel));
        }
    }

    @Override
    public void read(ChannelHandlerContext context) {
        if (!hasInputEnded(context)) {
            context.read();
        }
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        if (!hasInputEnded(context) || !context.channel().isOpen()) {
            context.flush();
        } else if (flushed.isDone()) {
            Channel channel = context.channel();
            ChannelPromise next = channel.newPromise();
            flushed = next;
            next.addListener(done -> context.flush());
            channel.deregister()
                    .addListener(left -> channel.eventLoop().register(channel).addListener(back -> next.setSuccess()));
        }
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        flushed.addListener(done -> context.close(promise));
    }

    private static boolean hasInputEnded(ChannelHandlerContext context) {
        return ((DuplexChannel) context.channel()).isInputShutdown();
    }
}
