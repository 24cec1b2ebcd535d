package consumer;

import java.time.Duration;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.spring.DssfluxHandler;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ApplicationContext;

/** A server or, if it is given a client, a program that asks one and ends. */
@SpringBootApplication
public class Greeter {
    record Greeting(String text) {}

    @DssfluxHandler("greet")
    Greeting greet(String name) {
        return new Greeting("Hello, " + name);
    }

    public static void main(String[] arguments) {
        ApplicationContext application = SpringApplication.run(Greeter.class, arguments);
        application.getBeanProvider(OobClient.class).ifAvailable(client -> System.out.println(
                client.request(CallTopic.of("greet", String.class, Greeting.class), "Boot", Duration.ofSeconds(30)).block()));
    }
}
