import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls the functions of {@code orogen.h} by name, from any thread.
 *
 * <p>An argument is an {@code Integer} for a 32-bit type, a {@code Long} for {@code int64_t} and
 * {@code size_t}, and a {@code MemorySegment} for a pointer. Nothing checks them against the
 * header. For bindings that are checked, run {@code jextract} on it.
 */
@SuppressWarnings("restricted") // To load a library and call it is what this class is for.
final class Orogen {
  private static final int ABI_VERSION = 2;
  private static final int OK = 0;

  private final SymbolLookup library;
  private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();

  /** A call that did not return OROGEN_OK. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String message) {
      super(message);
    }
  }

  Orogen(Path sharedLibrary) {
    library = SymbolLookup.libraryLookup(sharedLibrary, Arena.global());
    if ((int) invoke("orogen_abi_version", JAVA_INT) < ABI_VERSION) {
      throw new Failure(sharedLibrary + " is too old");
    }
  }

  /** Calls a function that returns a status. Its last argument, the error, is added here. */
  void call(String name, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment place = arena.allocate(ADDRESS);
      if ((int) invoke(name, JAVA_INT, append(arguments, place)) != OK) {
        MemorySegment error = place.get(ADDRESS, 0);
        String message = text("orogen_error_message", error);
        invoke("orogen_error_free", null, error);
        throw new Failure(message);
      }
    }
  }

  /** As the method call, for a function that makes a handle. That is freed with its owner. */
  MemorySegment create(Arena owner, String type, String name, Object... arguments) {
    MemorySegment place = owner.allocate(ADDRESS);
    call(name, append(arguments, place));
    return own(owner, type, place.get(ADDRESS, 0));
  }

  /** Makes a builder of packs, which is freed with its owner. */
  MemorySegment builder(Arena owner) {
    return own(owner, "builder", (MemorySegment) invoke("orogen_builder_new", ADDRESS));
  }

  /** Calls a function that returns a size_t. */
  int count(String name, Object... arguments) {
    return Math.toIntExact((long) invoke(name, JAVA_LONG, arguments));
  }

  /** Calls a function that returns a string, and copies that. */
  String text(String name, Object... arguments) {
    MemorySegment start = (MemorySegment) invoke(name, ADDRESS, arguments);
    return start.reinterpret(Long.MAX_VALUE).getString(0);
  }

  private MemorySegment own(Arena owner, String type, MemorySegment handle) {
    return handle.reinterpret(owner, freed -> invoke("orogen_" + type + "_free", null, freed));
  }

  /** Calls any function. The layout of its result is null if it has none. */
  private Object invoke(String name, MemoryLayout result, Object... arguments) {
    MethodHandle function = functions.computeIfAbsent(name, key -> link(key, result, arguments));
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable fault) {
      throw new IllegalStateException("cannot call " + name, fault);
    }
  }

  private MethodHandle link(String name, MemoryLayout result, Object[] arguments) {
    MemoryLayout[] layouts =
        Arrays.stream(arguments).map(Orogen::layoutOf).toArray(MemoryLayout[]::new);
    FunctionDescriptor signature = FunctionDescriptor.ofVoid(layouts);
    if (result != null) {
      signature = signature.changeReturnLayout(result);
    }
    return Linker.nativeLinker().downcallHandle(library.find(name).orElseThrow(), signature);
  }

  private static MemoryLayout layoutOf(Object argument) {
    if (argument instanceof Integer) {
      return JAVA_INT;
    }
    return argument instanceof Long ? JAVA_LONG : ADDRESS;
  }

  private static Object[] append(Object[] arguments, Object last) {
    List<Object> all = new ArrayList<>(Arrays.asList(arguments));
    all.add(last);
    return all.toArray();
  }
}
