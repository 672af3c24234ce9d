package io.millrace.common.storage.backend;

import io.millrace.common.storage.StoredFile;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.DeleteObjectRequest;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.Tag;

/** The requests that look at objects, read them and delete them. */
record S3Objects(S3Client client) {
  private static final Set<Integer> CHANGED =
      Set.of(S3Faults.NOT_FOUND, S3Faults.PRECONDITION_FAILED);

  /** Those in a folder that are wanted; with {@code isDeep}, also in the folders below. */
  List<StoredFile> under(S3Name folder, boolean isDeep, Predicate<StoredFile> isWanted) {
    return S3Faults.run(
        "list",
        folder,
        () ->
            client
                .listObjectsV2Paginator(
                    request ->
                        request
                            .bucket(folder.bucket())
                            .prefix(folder.prefix())
                            .delimiter(isDeep ? null : "/")
                            // One key that XML cannot hold would spoil the whole listing. But so
                            // does a percent sign in the prefix, which SeaweedFS gives back
                            // unencoded.
                            .encodingType(folder.prefix().contains("%") ? null : EncodingType.URL))
                .stream()
                .flatMap(S3Objects::contents)
                .map(
                    object ->
                        folder
                            .withKey(object.key())
                            .file(object.size(), object.lastModified(), object.eTag()))
                .filter(isWanted)
                .toList());
  }

  Optional<HeadObjectResponse> head(S3Name name) {
    if (name.key().isEmpty()) {
      return Optional.empty();
    }
    return S3Faults.run(
            "look at",
            name,
            Set.of(S3Faults.NOT_FOUND),
            () -> client.headObject(request -> request.bucket(name.bucket()).key(name.key())))
        // SeaweedFS answers for a folder too.
        .filter(
            head ->
                head.eTag() != null && !String.valueOf(head.contentType()).contains("directory"));
  }

  List<Tag> tags(S3Name name) {
    return S3Faults.run(
        "read the tags of",
        name,
        () ->
            client
                .getObjectTagging(request -> request.bucket(name.bucket()).key(name.key()))
                .tagSet());
  }

  /** Empty if that version is gone. */
  Optional<InputStream> read(S3Name name, String version, long offset) {
    return S3Faults.run(
        "read",
        name,
        CHANGED,
        () ->
            client.getObject(
                request ->
                    request
                        .bucket(name.bucket())
                        .key(name.key())
                        .ifMatch('"' + version + '"')
                        .range(offset == 0 ? null : "bytes=" + offset + "-")));
  }

  void delete(S3Name name) {
    S3Faults.run("delete", name, () -> client.deleteObject(deletion(name).build()));
  }

  /** Spares an object that has another ETag. False where the store knows no such condition. */
  boolean deleteIf(S3Name name, String tag) {
    return S3Faults.run(
            "delete",
            name,
            Set.of(S3Faults.NOT_IMPLEMENTED),
            () ->
                S3Faults.unless(
                    CHANGED, () -> client.deleteObject(deletion(name).ifMatch(tag).build())))
        .isPresent();
  }

  /** A key may lack the right to this; the parts are then left to the bucket's lifecycle rules. */
  void abortUploads(S3Name folder) {
    S3Faults.run(
        "clear",
        folder,
        Set.of(S3Faults.FORBIDDEN, S3Faults.NOT_FOUND, S3Faults.NOT_IMPLEMENTED),
        () -> {
          for (MultipartUpload upload :
              client
                  .listMultipartUploadsPaginator(
                      request -> request.bucket(folder.bucket()).prefix(folder.prefix()))
                  .uploads()) {
            client.abortMultipartUpload(
                request ->
                    request.bucket(folder.bucket()).key(upload.key()).uploadId(upload.uploadId()));
          }
          return true;
        });
  }

  // The SDK makes an empty listing of any XML, and of no body at all.
  private static Stream<S3Object> contents(ListObjectsV2Response page) {
    if (page.name() == null && page.isTruncated() == null && !page.hasContents()) {
      throw SdkClientException.create("the answer is no listing");
    }
    return page.contents().stream();
  }

  private static DeleteObjectRequest.Builder deletion(S3Name name) {
    return DeleteObjectRequest.builder().bucket(name.bucket()).key(name.key());
  }
}
