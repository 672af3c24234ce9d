package io.millrace.converter.avro;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.value.Values;
import java.io.IOException;
import java.util.List;
import org.apache.avro.io.Encoder;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** An optional value; or, with several branches beside null, a struct with one of them set. */
final class UnionCodec implements Codec {
  private static final int NONE = -1;

  private final List<org.apache.avro.Schema> types;
  private final List<Codec> branches;
  private final int nullBranch;
  private final int onlyBranch;

  UnionCodec(org.apache.avro.Schema union, List<Codec> branches) {
    this.branches = branches;
    types = union.getTypes();
    nullBranch = requireNonNullElse(union.getIndexNamed("null"), NONE);
    List<org.apache.avro.Schema> members = Conventions.members(union);
    onlyBranch = members.size() == 1 ? types.indexOf(members.get(0)) : NONE;
  }

  @Override
  public @Nullable Object read(AvroInput in, @Nullable Schema connect) throws IOException {
    int branch = in.index(branches.size());
    if (branch == nullBranch) {
      return null;
    }
    if (connect == null || onlyBranch != NONE) {
      return branches.get(branch).read(in, connect);
    }
    Field member =
        connect.fields().get(nullBranch != NONE && nullBranch < branch ? branch - 1 : branch);
    return new Struct(connect).put(member, branches.get(branch).read(in, member.schema()));
  }

  @Override
  public void write(Encoder out, @Nullable Object given, int depth) throws IOException {
    Object value = given;
    int branch = NONE;
    if (onlyBranch == NONE
        && given instanceof Struct struct
        && Conventions.UNION.equals(struct.schema().name())) {
      String member = memberSet(struct);
      value = member == null ? null : struct.get(member);
      branch = member == null ? NONE : branchNamed(member);
    }
    if (branch == NONE) {
      branch = branchFor(value);
    }
    out.writeIndex(branch);
    branches.get(branch).write(out, value, depth);
  }

  @Override
  public Fit fit(Object value) {
    // A union never lies directly in another.
    return Fit.NONE;
  }

  private static @Nullable String memberSet(Struct union) {
    List<String> set =
        union.schema().fields().stream()
            .map(Field::name)
            .filter(name -> union.getWithoutDefault(name) != null)
            .toList();
    if (set.size() > 1) {
      throw new DataException("a union holds one value, but " + set + " are set");
    }
    return set.isEmpty() ? null : set.get(0);
  }

  private int branchNamed(String name) {
    int byShortName = NONE;
    for (int i = 0; i < types.size(); i++) {
      if (types.get(i).getFullName().equals(name)) {
        return i;
      }
      if (types.get(i).getName().equals(name)) {
        byShortName = i;
      }
    }
    return byShortName;
  }

  private int branchFor(@Nullable Object value) {
    int best = value == null ? nullBranch : onlyBranch;
    if (value != null && best == NONE) {
      Fit bestFit = Fit.NONE;
      for (int i = 0; i < branches.size(); i++) {
        Fit fit = branches.get(i).fit(value);
        if (fit.compareTo(bestFit) > 0) {
          best = i;
          bestFit = fit;
        }
      }
    }
    if (best == NONE) {
      throw new DataException(
          Values.describe(value)
              + " fits none of "
              + types.stream().map(org.apache.avro.Schema::getName).toList());
    }
    return best;
  }
}
