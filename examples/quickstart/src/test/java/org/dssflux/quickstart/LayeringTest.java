package org.dssflux.quickstart;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.module.ModuleDescriptor;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the libraries to the layers that docs/architecture.md draws. */
class LayeringTest {
    private static final String CODEC = "org.dssflux.codec";
    private static final String TRANSPORT = "org.dssflux.transport";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(CODEC, TRANSPORT, "org.dssflux.quickstart");

    @Test
    void aPackageUsesOnlyThoseBeforeIt() {
        checkOrder(
                CODEC,
                List.of(
                        "value",
                        "bridge",
                        "form",
                        "buffer",
                        "frame",
                        "internal",
                        "sync",
                        "flux",
                        "datatype",
                        "testkit"));
        checkOrder(
                TRANSPORT,
                List.of(
                        "log",
                        "link",
                        "session",
                        "oob",
                        "feed",
                        "proc",
                        "stats",
                        "report",
                        "orte",
                        "registry",
                        "testkit"));
        forbid(TRANSPORT + ".pem", TRANSPORT);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("org.dssflux.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theCodecKnowsNoSocket() {
        forbid(CODEC + "..", TRANSPORT + "..", "io.netty.channel..", "reactor.netty..", "java.net..");
    }

    @Test
    void theSynchronousCoreKnowsNoReactor() {
        for (String core : List.of(
                CODEC + ".value",
                CODEC + ".bridge",
                CODEC + ".form",
                CODEC + ".buffer",
                CODEC + ".frame",
                CODEC + ".internal",
                CODEC + ".sync",
                TRANSPORT + ".registry.engine")) {
            forbid(core, "reactor..", "org.reactivestreams..");
        }
    }

    @Test
    void sessionsKnowNoSocket() {
        forbid(TRANSPORT + ".session", "io.netty.channel..", "reactor.netty..", "java.nio.channels..");
    }

    @Test
    void theRegistrysEngineKnowsNoTransport() {
        forbid(
                TRANSPORT + ".registry.engine",
                TRANSPORT,
                TRANSPORT + ".link",
                TRANSPORT + ".session",
                TRANSPORT + ".oob",
                TRANSPORT + ".orte..");
    }

    @Test
    void quickstartsUseOnlyThePublicApi() {
        forbid(
                "org.dssflux.quickstart",
                TRANSPORT + ".link",
                TRANSPORT + ".session",
                TRANSPORT + "..guard",
                TRANSPORT + "..wire",
                TRANSPORT + "..engine");
    }

    @Test
    void onlyTheCodecAndTheOpenMpiClientShareWhatIsNotPublic() {
        Map<String, Set<String>> allowed = Map.of(
                "org.dssflux.codec", Set.of("org.dssflux.transport.core", "org.dssflux.openmpi"),
                "org.dssflux.openmpi", Set.of("org.dssflux.registry"));
        List<ModuleDescriptor> libraries = Libraries.descriptors();

        assertThat(libraries).extracting(ModuleDescriptor::name).containsAll(allowed.keySet());
        for (ModuleDescriptor library : libraries) {
            for (ModuleDescriptor.Exports export : library.exports()) {
                assertThat(export.targets())
                        .as("who may see %s", export.source())
                        .isSubsetOf(allowed.getOrDefault(library.name(), Set.of()));
            }
        }
    }

    private static void checkOrder(String module, List<String> layers) {
        for (int i = 0; i < layers.size(); i++) {
            String[] later = layers.stream()
                    .skip(i)
                    .map(layer -> module + "." + layer + "..")
                    .toArray(String[]::new);
            forbid(i == 0 ? module : module + "." + layers.get(i - 1) + "..", later);
        }
    }

    private static void forbid(String from, String... to) {
        noClasses()
                .that()
                .resideInAPackage(from)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(to)
                .check(CLASSES);
    }
}
