package org.dssflux.example.prices;

import java.util.Map;
import org.dssflux.example.api.Price;
import org.dssflux.transport.spring.DssfluxHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import reactor.core.publisher.Mono;

/** Answers requests for prices. Its settings are in {@code application-prices.properties}. */
@SpringBootApplication
public class PricesApplication {
    private static final Logger LOG = LoggerFactory.getLogger(PricesApplication.class);
    private static final Map<String, Long> CENTS = Map.of("tea", 350L, "cake", 420L);

    public static void main(String[] arguments) {
        new SpringApplicationBuilder(PricesApplication.class).profiles("prices").run(arguments);
    }

    @DssfluxHandler("price")
    Mono<Price> price(String item) {
        LOG.info("Looking up a price");
        return Mono.justOrEmpty(CENTS.get(item)).map(cents -> new Price(item, cents));
    }
}
