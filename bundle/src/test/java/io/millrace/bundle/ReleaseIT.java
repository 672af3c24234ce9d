package io.millrace.bundle;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.millrace.testing.Release;
import java.io.IOException;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** What the release holds, and which of its parts may know of which. */
class ReleaseIT {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.contains("/io/millrace/testing/")
                      && !location.contains("/io/millrace/bundle/"))
          .importPackages("io.millrace");

  @Test
  void thePluginFolderHasNoKafkaJarAndListsEachLibrary() throws IOException {
    try (ZipFile zip = new ZipFile(Release.zip("plugins").toFile())) {
      String licences =
          new String(
              zip.getInputStream(zip.getEntry("millrace/THIRD-PARTY.txt")).readAllBytes(), UTF_8);
      List<String> libraries =
          zip.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.endsWith(".jar") && !name.startsWith("millrace/millrace-"))
              .toList();

      assertThat(libraries)
          .isNotEmpty()
          .noneMatch(name -> name.matches("millrace/(kafka|connect|slf4j)[-_].*"));
      assertThat(libraries)
          .allSatisfy(
              name ->
                  assertThat(licences)
                      .contains(name.replaceAll("millrace/(.*?)-(\\d.*)\\.jar", ":$1:$2")));
      assertThat(licences).doesNotContainIgnoringCase("unknown license");
    }
  }

  @Test
  void modulesDependOnlyDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("common")
        .definedBy("io.millrace.common..")
        .layer("source")
        .definedBy("io.millrace.source..")
        .layer("sink")
        .definedBy("io.millrace.sink..")
        .layer("transform")
        .definedBy("io.millrace.transform..", "io.millrace.converter..")
        .layer("cli")
        .definedBy("io.millrace.cli..")
        .whereLayer("common")
        .mayNotAccessAnyLayer()
        .whereLayer("source")
        .mayOnlyAccessLayers("common")
        .whereLayer("sink")
        .mayOnlyAccessLayers("common")
        .whereLayer("transform")
        .mayOnlyAccessLayers("common")
        .check(CLASSES);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.millrace.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theSkeletonsKnowNoKindOfSourceOrTarget() {
    noClasses()
        .that()
        .resideInAPackage("io.millrace..task")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("okhttp3..", "java.sql..", "io.millrace..api", "io.millrace..database")
        .check(CLASSES);
  }

  @Test
  void pluginsUseOnlyConnectsPublicApi() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.millrace.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.kafka.connect.runtime..",
            "org.apache.kafka..internals..",
            "org.apache.kafka.common.utils..")
        .check(CLASSES);
  }
}
