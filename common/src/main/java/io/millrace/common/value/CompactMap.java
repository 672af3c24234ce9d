package io.millrace.common.value;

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
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A map that shares its names with others of the same layout, so that making one costs an array and
 * no hashing. It keeps its order, and can be changed like any map, since later transforms may do
 * so.
 */
public final class CompactMap extends AbstractMap<String, @Nullable Object> {
  /** Distinct names, in order. Those that maps share never change. */
  public static final class Names {
    private final List<String> inOrder = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();

    public Names(Collection<String> names) {
      names.forEach(this::add);
    }

    public int size() {
      return inOrder.size();
    }

    public String get(int position) {
      return inOrder.get(position);
    }

    private void add(String name) {
      positions.put(name, inOrder.size());
      inOrder.add(name);
    }
  }

  private Names names;
  private boolean sharesNames = true;
  // Members.ABSENT marks a name that this map lacks.
  private @Nullable Object[] values;
  private int size;

  /** Takes over the array, which has a value for each name, {@code size} of them not absent. */
  public CompactMap(Names names, @Nullable Object[] values, int size) {
    this.names = names;
    this.values = values;
    this.size = size;
  }

  /** Gives the values to the names in order. The map lacks the names that they do not reach. */
  public static CompactMap of(Names names, List<?> inOrder) {
    @Nullable Object[] values = inOrder.toArray();
    int size = Math.min(values.length, names.size());
    if (values.length != names.size()) {
      values = Arrays.copyOf(values, names.size());
      Arrays.fill(values, size, values.length, Members.ABSENT);
    }
    return new CompactMap(names, values, size);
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
    int position = names.positions.getOrDefault(name, names.size());
    if (position == names.size()) {
      names = sharesNames ? new Names(names.inOrder) : names;
      sharesNames = false;
      names.add(name);
      values = position < values.length ? values : Arrays.copyOf(values, 2 * position + 1);
    }
    values[position] = value;
    return previous;
  }

  @Override
  public @Nullable Object remove(@Nullable Object name) {
    Integer position = names.positions.get(name);
    if (position == null || values[position] == Members.ABSENT) {
      return null;
    }
    Object previous = values[position];
    values[position] = Members.ABSENT;
    size--;
    return previous;
  }

  @Override
  public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
    for (int i = 0; i < names.size(); i++) {
      if (values[i] != Members.ABSENT) {
        action.accept(names.get(i), values[i]);
      }
    }
  }

  /** As {@link Members#get}, and without hashing where the name has the likely position. */
  public @Nullable Object find(String name, int likely) {
    return likely < names.size() && name.equals(names.get(likely)) ? values[likely] : find(name);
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

  @Nullable Object find(@Nullable Object name) {
    Integer position = names.positions.get(name);
    return position == null ? Members.ABSENT : values[position];
  }

  private final class Cursor implements Iterator<Entry<String, @Nullable Object>> {
    private int next;
    private int last = -1;

    @Override
    public boolean hasNext() {
      while (next < names.size() && values[next] == Members.ABSENT) {
        next++;
      }
      return next < names.size();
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
