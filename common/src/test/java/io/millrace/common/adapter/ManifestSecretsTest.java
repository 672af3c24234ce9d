package io.millrace.common.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.config.Node;
import org.junit.jupiter.api.Test;

class ManifestSecretsTest {
  @Test
  void aFixedHeadersKeyIsASecretAndATemplateOrAFlagIsNot() {
    Manifest manifest =
        Manifests.parse(
            Node.parse(
                """
                id: shop
                base_url: https://shop.invalid
                headers: {Authorization: Bearer the-long-key, X-Send-Token: 'yes'}
                endpoints:
                  items: {read: {path: /, query: {page_token: '{{ $params.from }}'}, records: '.[]'}}
                """));

    assertThat(manifest.secrets()).containsExactly("Bearer the-long-key", "the-long-key");
  }

  @Test
  void nothingInABuiltInManifestIsTakenForASecret() {
    assertThat(Manifests.BUILT_IN)
        .allSatisfy(id -> assertThat(Manifests.builtIn(id).secrets()).isEmpty());
  }
}
