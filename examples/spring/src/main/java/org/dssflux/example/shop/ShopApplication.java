package org.dssflux.example.shop;

import java.time.Duration;
import org.dssflux.example.api.Price;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.oob.OobClient;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Serves prices over HTTP, and gets them from the other application. Its settings are in {@code application-shop.properties}. */
@SpringBootApplication
@RestController
public class ShopApplication {
    private static final CallTopic<String, Price> PRICE = CallTopic.of("price", String.class, Price.class);

    private final OobClient prices;

    ShopApplication(@Qualifier("prices") OobClient prices) {
        this.prices = prices;
    }

    @GetMapping("/prices/{item}")
    Mono<ResponseEntity<Price>> price(@PathVariable String item) {
        return prices.request(PRICE, item, Duration.ofSeconds(10))
                .singleOptional()
                .map(ResponseEntity::of);
    }

    public static void main(String[] arguments) {
        new SpringApplicationBuilder(ShopApplication.class).profiles("shop").run(arguments);
    }
}
