package io.millrace.transform.mapping;

import io.millrace.common.value.Members;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A map that shares its names with the other results of its mapping, so that making one costs an
 * array and no hashing. It can be changed like any map, since later transforms may do so.
 */
final class Row extends AbstractMap<String, @Nullable Object> {
  /** The names of a row, in order. */
  static final class Names {
    private final String[] inOrder;
    private final Map<String, Integer> positions = new HashMap<>();

    Names(Collection<String> names) {
      inOrder = names.toArray(String[]::new);
      names.forEach(name -> positions.put(name, positions.size()));
    }

    String get(int position) {
      return inOrder[position];
    }
  }

  private Names names;
  // Members.ABSENT marks a name that this row lacks.
  private @Nullable Object[] values;
  private int size;

  Row(Names names, @Nullable Object[] values, int size) {
    this.names = names;
    this.values = values;
    this.size = size;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return find(name) != Members.ABSENT;
  }

  @Override
  public @Nullable Object get(@Nullable Object name) {
    Object value = find(name);
    return value == Members.ABSENT ? null : value;
  }

  @Override
  public @Nullable Object put(String name, @Nullable Object value) {
    Object previous = get(name);
    size += containsKey(name) ? 0 : 1;
    int position = names.positions.getOrDefault(name, values.length);
    if (position == values.length) {
      List<String> longer = new ArrayList<>(Arrays.asList(names.inOrder));
      longer.add(name);
      names = new Names(longer);
      values = Arrays.copyOf(values, position + 1);
    }
    values[position] = value;
    return previous;
  }

  @Override
  public Set<Entry<String, @Nullable Object>> entrySet() {
    return new AbstractSet<Entry<String, @Nullable Object>>() {
      @Override
      public int size() {
        return size;
      }

      @Override
      @SuppressWarnings("NullAway") // It misreads the type argument of an anonymous class.
      public Iterator<Entry<String, @Nullable Object>> iterator() {
        return new Cursor();
      }
    };
  }

  private @Nullable Object find(@Nullable Object name) {
    Integer position = names.positions.get(name);
    return position == null ? Members.ABSENT : values[position];
  }

  private final class Cursor implements Iterator<Entry<String, @Nullable Object>> {
    private int next;
    private int last = -1;

    @Override
    public boolean hasNext() {
      while (next < values.length && values[next] == Members.ABSENT) {
        next++;
      }
      return next < values.length;
    }

    @Override
    public Entry<String, @Nullable Object> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      last = next++;
      return new SimpleEntry<String, @Nullable Object>(names.get(last), values[last]) {
        @Override
        public @Nullable Object setValue(@Nullable Object value) {
          put(getKey(), value);
          return super.setValue(value);
        }
      };
    }

    @Override
    public void remove() {
      if (last < 0 || values[last] == Members.ABSENT) {
        throw new IllegalStateException("no entry to remove");
      }
      values[last] = Members.ABSENT;
      size--;
    }
  }
}
