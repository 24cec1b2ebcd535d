package org.dssflux.transport.spring.codec;

import java.util.Objects;
import org.dssflux.codec.buffer.Derivation;
import org.dssflux.codec.frame.FrameOptions;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.http.codec.CodecCustomizer;
import org.springframework.boot.http.codec.autoconfigure.HttpCodecsProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.util.unit.DataSize;

/** Adds the encoder and the decoder to WebFlux and to Boot's {@code WebClient.Builder}. */
@AutoConfiguration
@ConditionalOnClass(CodecCustomizer.class)
@EnableConfigurationProperties(HttpCodecsProperties.class)
public final class DssfluxCodecsAutoConfiguration {
    /** What Spring's own decoders allow one value by default. */
    private static final DataSize DEFAULT_LIMIT = DataSize.ofKilobytes(256);

    /** How many times its size in the body a value may take on the heap. */
    private static final int MOST_GROWTH = 32;

    DssfluxCodecsAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    DssfluxEncoder dssfluxEncoder(ObjectProvider<Derivation> derivation) {
        return new DssfluxEncoder(derivation.getIfAvailable(Derivation::defaults));
    }

    @Bean
    @ConditionalOnMissingBean
    DssfluxDecoder dssfluxDecoder(ObjectProvider<Derivation> derivation, HttpCodecsProperties properties) {
        long bytes = Objects.requireNonNullElse(properties.getMaxInMemorySize(), DEFAULT_LIMIT)
                .toBytes();
        FrameOptions limits = FrameOptions.defaults();
        // A negative size means none to Spring, and leaves our own limits in force.
        if (bytes > 0 && bytes < limits.maxFrameBytes()) {
            limits = limits.withMaxFrameBytes((int) bytes)
                    .withMaxDecodedBytes(Math.min(MOST_GROWTH * bytes, limits.maxDecodedBytes()));
        }
        return new DssfluxDecoder(derivation.getIfAvailable(Derivation::defaults), limits);
    }

    @Bean
    @ConditionalOnMissingBean(name = "dssfluxCodecCustomizer")
    CodecCustomizer dssfluxCodecCustomizer(DssfluxEncoder encoder, DssfluxDecoder decoder) {
        return codecs -> {
            codecs.customCodecs().register(encoder);
            codecs.customCodecs().register(decoder);
        };
    }
}
