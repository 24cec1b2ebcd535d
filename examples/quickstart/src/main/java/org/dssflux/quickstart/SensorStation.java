package org.dssflux.quickstart;

import static org.dssflux.codec.buffer.DssTypes.DOUBLE;
import static org.dssflux.codec.buffer.DssTypes.FLOAT;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.Field.item;

import java.nio.file.Path;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.flux.DssFiles;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.oob.OobServer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The Java end of {@code src/main/c/sensor.c}: turns its readings from Celsius into kelvin. */
public final class SensorStation {
    record Reading(String sensor, double value, float error) {
        Reading inKelvin() {
            return new Reading(sensor, value + 273.15, error);
        }
    }

    static final Topic<Reading> READINGS = Topic.of(
            200,
            MessageCodec.of(
                    Reading::new,
                    item(STRING, Reading::sensor),
                    item(DOUBLE, Reading::value),
                    item(FLOAT, Reading::error)));

    private SensorStation() {}

    static Mono<Void> convert(Path celsius, Path kelvin) {
        FrameOptions bare = FrameOptions.defaults().withFraming(Framing.NONE);
        Flux<Reading> readings = DssFiles.read(celsius, READINGS, bare);
        return DssFiles.write(kelvin, READINGS, readings.map(Reading::inKelvin), bare);
    }

    static OobServer serve() {
        return OobServer.create()
                .onMessage(READINGS, (peer, reading) -> peer.tell(READINGS, reading.inKelvin()))
                .bindNow();
    }

    /** Converts the first file into the second or, without arguments, serves until it is stopped. */
    public static void main(String[] arguments) {
        if (arguments.length == 2) {
            convert(Path.of(arguments[0]), Path.of(arguments[1])).block();
        } else {
            OobServer server = serve();
            System.out.println("now run: sensor call " + server.address().getPort());
            server.onClose().block();
        }
    }
}
