package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.fixtures.Resources;
import org.dssflux.transport.registry.Deployment.Reach;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/**
 * Plays the scenarios recorded from Open MPI's registry, in-process and over TCP. {@code -Dscenarios=FILE} plays
 * another file; a relative path starts at the root of the checkout.
 */
class RegistryScenariosTest {
    @TestFactory
    Stream<DynamicNode> scenarios() throws IOException {
        String file = System.getProperty("scenarios");
        String text = file == null
                ? Resources.text("vectors/registry/scenarios.jsonl")
                : Files.readString(Resources.projectFile(file));
        List<JsonNode> scenarios = text.replace("\uFEFF", "")
                .lines()
                .filter(line -> !line.isBlank())
                .map(Resources::parse)
                .toList();
        assertThat(scenarios).isNotEmpty();
        return Stream.of(Reach.values())
                .map(reach -> dynamicContainer(
                        reach.name(),
                        scenarios.stream()
                                .map(each -> dynamicTest(each.path("name").asText(), () -> play(each, reach)))));
    }

    private record Caller(Registry registry, Tap<Notification> messages) {}

    private static void play(JsonNode scenario, Reach reach) {
        assertThat(scenario.path("steps")).as("the steps").isNotEmpty();
        try (Deployment deployment = new Deployment(reach, RegistryLimits.defaults())) {
            Map<String, Caller> callers = new TreeMap<>();
            int number = 0;
            for (JsonNode step : scenario.path("steps")) {
                Caller caller = callers.computeIfAbsent(step.path("as").asText("local"), name -> {
                    Registry registry =
                            name.equals("local") ? deployment.open() : deployment.open(ScenarioJson.process(name));
                    return new Caller(registry, new Tap<>(registry.notifications()));
                });
                ObjectNode actual = outcome(caller.registry(), step);
                actual.set("notifications", notifications(callers));
                ObjectNode expected = step.path("expect").deepCopy();
                expected.withArray("notifications");
                Caller local = callers.get("local");
                String text = local == null
                        ? actual.toString()
                        : actual.toString().replace(deployment.who(local.registry()), "LOCAL");
                assertThat(Resources.parse(text))
                        .as("%s %s, step %d: %s", reach, scenario.path("name"), ++number, step.path("op"))
                        .isEqualTo(expected);
            }
        }
    }

    private static ObjectNode outcome(Registry registry, JsonNode step) {
        ObjectNode outcome = JsonNodeFactory.instance.objectNode().put("status", "OK");
        try {
            switch (step.path("op").asText()) {
                case "get" -> {
                    KeyValue[] conditions =
                            ScenarioJson.values(step.path("conditions")).toArray(KeyValue[]::new);
                    var found = registry.get(ScenarioJson.selector(step), conditions)
                            .block();
                    outcome.set("containers", ScenarioJson.array(found.containers(), ScenarioJson::write));
                }
                case "index" -> {
                    var names = step.has("segment")
                            ? registry.index(step.get("segment").asText())
                            : registry.index();
                    outcome.set(
                            "names", ScenarioJson.strings(names.collectList().block()));
                }
                case "dump" -> outcome.set("strings", ScenarioJson.strings(dump(registry, step)));
                default ->
                    registry.execute(ScenarioJson.commands(step).toArray(Command[]::new))
                            .block();
            }
        } catch (RegistryException refusal) {
            outcome.put("status", refusal.reason().name());
        }
        return outcome;
    }

    private static List<String> dump(Registry registry, JsonNode step) {
        String what = step.path("what").asText();
        JsonNode subject = step.path("subject");
        boolean given = subject.isObject();
        return switch (what) {
            case "keyval" -> Dumps.ofEntry(given ? ScenarioJson.entry(subject) : null);
            case "value" -> Dumps.ofContainer(given ? ScenarioJson.container(subject) : null);
            case "notify_data" -> Dumps.ofBlock(given ? ScenarioJson.block(subject) : null);
            case "notify_message" -> Dumps.ofNotification(given ? ScenarioJson.message(subject) : null);
            default ->
                registry.dump(new Dump(
                                Dump.Subject.valueOf(
                                        what.replace("segment_", "").toUpperCase(Locale.ROOT)),
                                step.path(step.has("name") ? "name" : "segment").textValue(),
                                step.path(step.has("slot") ? "slot" : "last").asInt(),
                                false))
                        .collectList()
                        .block();
        };
    }

    /** Takes all that each caller has been sent: a PROGRESS message marks the end. */
    private static ArrayNode notifications(Map<String, Caller> callers) {
        ArrayNode all = JsonNodeFactory.instance.arrayNode();
        callers.forEach((name, caller) -> {
            caller.registry().execute(Command.progress()).block();
            List<Notification> messages =
                    caller.messages().until(message -> message.kind() == Notification.Kind.PROGRESS);
            messages.sort(Comparator.comparing(Notification::kind));
            messages.forEach(each -> all.add(ScenarioJson.write(name, each)));
        });
        return all;
    }
}
