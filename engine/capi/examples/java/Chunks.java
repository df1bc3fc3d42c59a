import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * Makes a few finished chunks of the overworld on two threads, and prints what they are made of.
 *
 * <p>Usage: {@code Chunks LIBRARY [SEED [PACK]...]}
 */
final class Chunks {
  private static final int WORKERS = 2;
  private static final int CHUNKS_EACH = 2;

  private static final int STEP_TERRAIN = 3;
  private static final int ORDER_SECTIONS = 1;
  private static final int NO_FLAGS = 0;
  private static final MemoryLayout EXTENT =
      MemoryLayout.structLayout(
          JAVA_INT.withName("min_y"),
          JAVA_INT.withName("height"),
          JAVA_INT.withName("terrain_min_y"),
          JAVA_INT.withName("terrain_height"),
          JAVA_INT.withName("sea_level"));

  private final Orogen orogen;
  private final MemorySegment terrain;
  private final long height;
  // One count for each entry of the terrain's two palettes.
  private final AtomicLongArray blocksOfState;
  private final AtomicLongArray quartsOfBiome;

  /** Loads the terrain, which every thread may use until the arena is closed. */
  private Chunks(Orogen orogen, Arena arena, List<String> paths) {
    this.orogen = orogen;
    MemorySegment builder = orogen.builder(arena);
    for (String path : paths) {
      orogen.call("orogen_builder_add_path", builder, arena.allocateFrom(path));
    }
    MemorySegment packs = orogen.create(arena, "packs", "orogen_packs_open", builder);
    System.err.print(orogen.text("orogen_packs_warnings", packs));

    MemorySegment dimension =
        orogen.create(
            arena, "dimension", "orogen_dimension_load", packs, NULL, NULL, NULL, NO_FLAGS);
    MemorySegment extent = arena.allocate(EXTENT);
    orogen.call("orogen_dimension_extent", dimension, extent);
    height = extent.get(JAVA_INT, EXTENT.byteOffset(PathElement.groupElement("height")));

    terrain = orogen.create(arena, "terrain", "orogen_dimension_terrain", dimension, STEP_TERRAIN);
    System.err.print(orogen.text("orogen_terrain_warnings", terrain));
    blocksOfState = new AtomicLongArray(orogen.count("orogen_terrain_palette_size", terrain));
    quartsOfBiome = new AtomicLongArray(orogen.count("orogen_terrain_biome_count", terrain));
  }

  public static void main(String[] arguments) {
    if (arguments.length == 0) {
      System.err.println("usage: Chunks LIBRARY [SEED [PACK]...]");
      System.exit(2);
    }
    try (Arena arena = Arena.ofShared()) {
      Orogen orogen = new Orogen(Path.of(arguments[0]));
      MemorySegment seed = arena.allocate(JAVA_LONG);
      if (arguments.length > 1) {
        orogen.call("orogen_parse_seed", arena.allocateFrom(arguments[1]), seed);
      }
      Chunks chunks = new Chunks(orogen, arena, List.of(arguments).stream().skip(2).toList());
      IntStream.range(0, WORKERS).parallel().forEach(z -> chunks.work(seed.get(JAVA_LONG, 0), z));
      chunks.report(chunks.blocksOfState, "blocks", "orogen_terrain_palette_state");
      chunks.report(chunks.quartsOfBiome, "quarts", "orogen_terrain_biome_id");
    } catch (Orogen.Failure failure) {
      System.err.println(failure.getMessage());
      System.exit(1);
    }
  }

  /** Makes a row of chunks. A thread keeps its filler and buffers, since a warm one is faster. */
  private void work(long seed, int z) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment filler = orogen.create(arena, "filler", "orogen_filler_new", terrain, seed);
      // A char is Java's unsigned 16-bit number.
      MemorySegment blocks = arena.allocate(JAVA_CHAR, 16 * 16 * height);
      MemorySegment quarts = arena.allocate(JAVA_CHAR, 4 * 4 * height / 4);
      for (int x = 0; x < CHUNKS_EACH; x++) {
        try (Arena brief = Arena.ofConfined()) {
          MemorySegment chunk =
              orogen.create(brief, "chunk", "orogen_filler_chunk", filler, x, z, STEP_TERRAIN);
          tally("orogen_chunk_blocks", chunk, blocks, blocksOfState);
          tally("orogen_chunk_biomes", chunk, quarts, quartsOfBiome);
        }
      }
    }
  }

  private void tally(String copy, MemorySegment chunk, MemorySegment out, AtomicLongArray counts) {
    long length = out.byteSize() / JAVA_CHAR.byteSize();
    orogen.call(copy, chunk, ORDER_SECTIONS, out, length);
    for (long index = 0; index < length; index++) {
      counts.incrementAndGet(out.getAtIndex(JAVA_CHAR, index));
    }
  }

  private void report(AtomicLongArray counts, String unit, String nameOf) {
    for (int index = 0; index < counts.length(); index++) {
      if (counts.get(index) > 0) {
        String name = orogen.text(nameOf, terrain, (long) index);
        System.out.printf("%8d %s of %s%n", counts.get(index), unit, name);
      }
    }
  }
}
