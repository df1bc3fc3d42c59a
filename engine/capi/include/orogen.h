/* Orogen's C ABI. SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Errors    A call that can fail returns an OrogenStatus. Its last argument, `error`, may be NULL. If not, it
 *           receives NULL on success, and otherwise a message that the caller frees. After a failure a new handle
 *           is NULL, other outputs are unspecified, and the handles that were passed stay usable.
 * Pointers  Each must be NULL or valid for the call. NULL is an error unless it is said to be allowed, or stands
 *           for an array of no elements. Buffers must not overlap. Text is UTF-8, ended by a zero byte.
 * Lifetimes No call keeps a pointer that it was given. Handles may be freed in any order, on any thread, and
 *           freeing NULL does nothing. Text that is returned lives as long as the handle that it came from.
 * Threads   The library starts none. A handle may be in any number of calls that take it as `const`, or in one
 *           call that does not.
 * Arrays    Volumes run y fastest, then x, then z. Heights run x fastest, then z. Lengths count elements.
 */

#ifndef OROGEN_H
#define OROGEN_H

/* Generated from the Rust source by `OROGEN_BLESS=1 cargo test -p orogen-capi`. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The revision of the ABI in this header. Later ones only add to it.
#define OROGEN_ABI_VERSION 2

// One thread's reader of biomes under one seed. Each biome that it gives is an index into their palette.
typedef struct OrogenBiomeSampler OrogenBiomeSampler;

// A dimension's biome source, for every seed and thread.
typedef struct OrogenBiomes OrogenBiomes;

// Describes a stack of packs, of which a later one wins.
typedef struct OrogenBuilder OrogenBuilder;

// A flag that stops the work of the samplers and fillers that were given it.
typedef struct OrogenCancel OrogenCancel;

// One chunk, with its biomes, its heightmaps and the fluids that need a tick.
typedef struct OrogenChunk OrogenChunk;

// A dimension as the game would make it: its noise settings, its biome source and its height.
typedef struct OrogenDimension OrogenDimension;

// Why a call failed.
typedef struct OrogenError OrogenError;

// One thread's maker of chunks, for terrain under one seed. Keep it, because a warm one is faster.
typedef struct OrogenFiller OrogenFiller;

// A density function, for every seed and thread.
typedef struct OrogenFunction OrogenFunction;

// An open stack of packs.
typedef struct OrogenPacks OrogenPacks;

// One thread's reader of a function under one seed. Keep it, because a warm one is faster.
typedef struct OrogenSampler OrogenSampler;

// Noise settings with all that their blocks need, for every seed and thread.
typedef struct OrogenTerrain OrogenTerrain;

// How a call ended. Later revisions may add failures.
typedef int32_t OrogenStatus;

// A square grid of columns. Each array is x, z.
typedef struct {
    // The block of the first column.
    int32_t min[2];
    // The number of columns on each axis.
    uint32_t size[2];
    // The distance between columns: 1 for every block.
    uint32_t step;
} OrogenColumns;

// The order of a chunk's blocks or quarts in an array.
typedef uint32_t OrogenOrder;

// One of the heightmaps that the game keeps with a chunk.
typedef uint32_t OrogenHeightmap;

// Flags that say how to evaluate. 0 is the fastest way, and none changes a value.
typedef uint32_t OrogenFlags;

// The heights of a dimension.
typedef struct {
    // The y of the lowest block.
    int32_t min_y;
    // The number of blocks from there up.
    uint32_t height;
    // The lowest y at which it can have terrain: the greater of its own and its noise settings'.
    int32_t terrain_min_y;
    // The number of blocks from there up that both it and its noise settings cover.
    uint32_t terrain_height;
    // The default fluid fills open blocks below this y.
    int32_t sea_level;
} OrogenExtent;

// How far a chunk is made. Each step includes those before it.
typedef uint32_t OrogenStep;

// Which block a height lies on top of.
typedef uint32_t OrogenHeightKind;

// A structure's `terrain_adaptation`.
typedef uint32_t OrogenAdaptation;

// A rigid piece of a structure.
typedef struct {
    // The x, y and z of its box's lowest block.
    int32_t min[3];
    // Those of its highest block.
    int32_t max[3];
    // How far its ground level lies above the bottom of the box.
    int32_t ground_delta;
    // How terrain adapts to it.
    OrogenAdaptation adaptation;
} OrogenPiece;

// The input of the game's beardifier: the structures near a chunk. Their order decides the last bits.
typedef struct {
    // The pieces.
    const OrogenPiece *pieces;
    // How many there are.
    size_t piece_count;
    // The x, ground y and z of each jigsaw junction in turn.
    const int32_t *junctions;
    // How many junctions there are.
    size_t junction_count;
} OrogenStructures;

// The heights in a noise settings file.
typedef struct {
    // The y of the lowest block.
    int32_t min_y;
    // The number of blocks from there up.
    uint32_t height;
    // The default fluid fills open blocks below this y.
    int32_t sea_level;
} OrogenSettings;

// A file of a pack that is held in memory.
typedef struct {
    // Its path in the pack, such as `data/demo/worldgen/noise/hills.json`.
    const char *path;
    // Its contents.
    const uint8_t *bytes;
    // Their length.
    size_t length;
} OrogenFile;

// A kind of read, each of which has its own compiled code.
typedef uint32_t OrogenQuery;

// A regular grid of blocks. Each array is x, y, z.
typedef struct {
    // The block of the first sample.
    int32_t min[3];
    // The number of samples on each axis.
    uint32_t size[3];
    // The distance between samples on each axis: 1 for every block.
    uint32_t step[3];
} OrogenVolume;

// `none`.
#define OROGEN_ADAPTATION_NONE 0

// `bury`, as for a stronghold.
#define OROGEN_ADAPTATION_BURY 1

// `beard_thin`, as for a village.
#define OROGEN_ADAPTATION_BEARD_THIN 2

// `beard_box`, as for an ancient city.
#define OROGEN_ADAPTATION_BEARD_BOX 3

// `encapsulate`, as for trial chambers.
#define OROGEN_ADAPTATION_ENCAPSULATE 4

// Biomes, and air.
#define OROGEN_STEP_BIOMES 0

// Ground, seas and aquifers.
#define OROGEN_STEP_NOISE 1

// Surface or material rules.
#define OROGEN_STEP_SURFACE 2

// Carvers. Only structures and features are left, which are the host's.
#define OROGEN_STEP_TERRAIN 3

// y fastest, over the whole height, then x, then z.
#define OROGEN_ORDER_COLUMNS 0

// The game's: section after section from the lowest, and in each x fastest, then z, then y.
#define OROGEN_ORDER_SECTIONS 1

// Every block but air counts.
#define OROGEN_HEIGHTMAP_WORLD_SURFACE 0

// The blocks that stop movement.
#define OROGEN_HEIGHTMAP_OCEAN_FLOOR 1

// Those, and the blocks that hold a fluid.
#define OROGEN_HEIGHTMAP_MOTION_BLOCKING 2

// The same, without leaves.
#define OROGEN_HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES 3

// The highest block whose density is above zero. It is much the cheapest.
#define OROGEN_HEIGHT_DENSITY 0

// The highest solid block, which may be an aquifer's wall.
#define OROGEN_HEIGHT_OCEAN_FLOOR 1

// The highest block that is not air.
#define OROGEN_HEIGHT_WORLD_SURFACE 2

// Generate no machine code. Without this, the interpreter is used only where executable memory is refused.
#define OROGEN_INTERPRETER 1

// Use the slow reference evaluator, which is there to check the others. It overrides `OROGEN_INTERPRETER`.
#define OROGEN_REFERENCE 2

// Use neither AVX2 nor AVX-512.
#define OROGEN_SCALAR 4

// Skip no work on the strength of bounds.
#define OROGEN_NO_PRUNE 8

// `orogen_sampler_sample`.
#define OROGEN_QUERY_SAMPLE 0

// `orogen_sampler_sample_many`.
#define OROGEN_QUERY_SAMPLE_MANY 1

// `orogen_sampler_fill_f32` and `orogen_sampler_fill_f64`.
#define OROGEN_QUERY_FILL 2

// `orogen_sampler_heights`.
#define OROGEN_QUERY_HEIGHTS 3

// Success.
#define OROGEN_OK 0

// An argument makes no sense, such as NULL or a buffer of the wrong length.
#define OROGEN_ERROR_ARGUMENT 1

// A pack could not be opened, or a file that is needed has a mistake.
#define OROGEN_ERROR_PACK 2

// A pack or a read went past a limit, which the message names.
#define OROGEN_ERROR_LIMIT 3

// The cancellation flag is raised.
#define OROGEN_ERROR_CANCELLED 4

// A bug in Orogen. Free any handle that the call did not take as `const`.
#define OROGEN_ERROR_INTERNAL 5

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The revision of the ABI in the library, which must be at least the header's.
uint32_t orogen_abi_version(void);

// The library's release, such as `0.1.0`.
const char *orogen_version(void);

// Reads a seed as the game does. Blank text, for which the game picks one at random, is an error.
OrogenStatus orogen_parse_seed(const char *seed_text, int64_t *seed, OrogenError **error);

// Frees biomes. Their code stays until their samplers are freed too.
void orogen_biomes_free(OrogenBiomes *biomes);

// What is odd about the files that they reach, as text for a log. It is empty if nothing is, and for NULL.
const char *orogen_biomes_warnings(const OrogenBiomes *biomes);

// The number of ids in their palette, which is also that of the dimension's terrain. For NULL it is 0.
size_t orogen_biomes_count(const OrogenBiomes *biomes);

// An id of their palette, such as `minecraft:plains`, or NULL past the end.
const char *orogen_biomes_id(const OrogenBiomes *biomes, size_t index);

// Builds the noise tables for a world's seed.
OrogenStatus orogen_biome_sampler_new(const OrogenBiomes *biomes,
                                      int64_t seed,
                                      OrogenBiomeSampler **out,
                                      OrogenError **error);

// A sampler for another thread, with the same noise tables and cancellation flag.
OrogenStatus orogen_biome_sampler_clone(const OrogenBiomeSampler *sampler,
                                        OrogenBiomeSampler **out,
                                        OrogenError **error);

// Frees a sampler.
void orogen_biome_sampler_free(OrogenBiomeSampler *sampler);

// Compiles the code for its reads now, so that the first does not have to.
OrogenStatus orogen_biome_sampler_prepare(OrogenBiomeSampler *sampler, OrogenError **error);

// The biome of one block, as a player there sees it. The game blurs the edges of quarts by the seed.
OrogenStatus orogen_biome_sampler_block(OrogenBiomeSampler *sampler,
                                        int32_t x,
                                        int32_t y,
                                        int32_t z,
                                        uint16_t *out,
                                        OrogenError **error);

// The biome source's answer for the quart of each of `count` blocks. `blocks` holds x, y and z for each in turn.
OrogenStatus orogen_biome_sampler_look_up(OrogenBiomeSampler *sampler,
                                          const int32_t *blocks,
                                          size_t count,
                                          uint16_t *out,
                                          OrogenError **error);

// The same for each of `columns` at the height `y`, x fastest. `length` must be the number of columns.
OrogenStatus orogen_biome_sampler_grid(OrogenBiomeSampler *sampler,
                                       const OrogenColumns *columns,
                                       int32_t y,
                                       uint16_t *out,
                                       size_t length,
                                       OrogenError **error);

// The quarts that a chunk stores, y fastest, then x, then z. `length` must be 4 times the dimension's height.
OrogenStatus orogen_biome_sampler_chunk(OrogenBiomeSampler *sampler,
                                        int32_t chunk_x,
                                        int32_t chunk_z,
                                        uint16_t *out,
                                        size_t length,
                                        OrogenError **error);

// The temperature at one block, by which the game chooses between rain and snow.
OrogenStatus orogen_biome_sampler_temperature(OrogenBiomeSampler *sampler,
                                              int32_t x,
                                              int32_t y,
                                              int32_t z,
                                              float *out,
                                              OrogenError **error);

// The column on which the game's search for a spawn ends.
OrogenStatus orogen_biome_sampler_spawn_search(OrogenBiomeSampler *sampler,
                                               int32_t *x,
                                               int32_t *z,
                                               OrogenError **error);

// Makes reads fail with `OROGEN_ERROR_CANCELLED` while `cancel` is raised. With NULL, as at first, none does.
OrogenStatus orogen_biome_sampler_set_cancel(OrogenBiomeSampler *sampler,
                                             const OrogenCancel *cancel,
                                             OrogenError **error);

// A flag that is not raised. It is never NULL.
OrogenCancel *orogen_cancel_new(void);

// Raises or lowers a flag, from any thread. For NULL it does nothing.
void orogen_cancel_set(const OrogenCancel *cancel, bool raised);

// Frees a flag. Those that were given it go on seeing its last state.
void orogen_cancel_free(OrogenCancel *cancel);

// Frees a chunk.
void orogen_chunk_free(OrogenChunk *chunk);

// Its blocks, as indices into the terrain's palette of states. `length` must be 256 times its height.
OrogenStatus orogen_chunk_blocks(const OrogenChunk *chunk,
                                 OrogenOrder order,
                                 uint16_t *out,
                                 size_t length,
                                 OrogenError **error);

// The biome of each quart, a cube of 4 blocks, as an index into the terrain's palette of biomes. `length` must be
// 4 times the chunk's height. It is an error if the terrain did not come from a dimension.
OrogenStatus orogen_chunk_biomes(const OrogenChunk *chunk,
                                 OrogenOrder order,
                                 uint16_t *out,
                                 size_t length,
                                 OrogenError **error);

// For each of its 256 columns, one above the highest block that counts, or its lowest y if none does.
OrogenStatus orogen_chunk_heightmap(const OrogenChunk *chunk,
                                    OrogenHeightmap kind,
                                    int32_t *out,
                                    size_t length,
                                    OrogenError **error);

// How many of its fluids the game would update once the chunk is live. It is 0 for NULL, and if
// `orogen_filler_set_fluid_ticks` switched the search off.
size_t orogen_chunk_fluid_tick_count(const OrogenChunk *chunk);

// The blocks of those fluids: x, y and z for each in turn, with x and z from 0 to 15. `count` must be their
// number, and `out` have room for three times as many.
OrogenStatus orogen_chunk_fluid_ticks(const OrogenChunk *chunk,
                                      int32_t *out,
                                      size_t count,
                                      OrogenError **error);

// Resolves a dimension as the game does: by its own file, or else by the world preset, or else as one of the
// game's three. `flags` hold for all that is loaded from it.
//
// `id`, `preset` and `settings` may each be NULL. The preset is then `minecraft:normal`, and the settings are the
// dimension's own. The dimension is then the first that names `settings`, or without those `minecraft:overworld`,
// or `orogen:overworld` with Orogen's own pack.
OrogenStatus orogen_dimension_load(const OrogenPacks *packs,
                                   const char *id,
                                   const char *preset,
                                   const char *settings,
                                   OrogenFlags flags,
                                   OrogenDimension **out,
                                   OrogenError **error);

// Frees a dimension. What was loaded from it stays usable.
void orogen_dimension_free(OrogenDimension *dimension);

// Its full id. It is empty for noise settings that no dimension names, which have no biomes, and for NULL.
const char *orogen_dimension_id(const OrogenDimension *dimension);

// What is odd about the files that define it, as text for a log. It is empty if nothing is, and for NULL.
const char *orogen_dimension_warnings(const OrogenDimension *dimension);

// Its heights.
OrogenStatus orogen_dimension_extent(const OrogenDimension *dimension,
                                     OrogenExtent *out,
                                     OrogenError **error);

// Loads a function with its noise settings. `name` is as for `orogen_function_load`.
OrogenStatus orogen_dimension_function(const OrogenDimension *dimension,
                                       const char *name,
                                       OrogenFunction **out,
                                       OrogenError **error);

// Loads all that its chunks need up to `step`, with their biomes. They have the dimension's height.
OrogenStatus orogen_dimension_terrain(const OrogenDimension *dimension,
                                      OrogenStep step,
                                      OrogenTerrain **out,
                                      OrogenError **error);

// Loads its biome source and climate alone, for look-ups and maps.
OrogenStatus orogen_dimension_biomes(const OrogenDimension *dimension,
                                     OrogenBiomes **out,
                                     OrogenError **error);

// Builds the noise tables for a world's seed.
OrogenStatus orogen_filler_new(const OrogenTerrain *terrain,
                               int64_t seed,
                               OrogenFiller **out,
                               OrogenError **error);

// A filler for another thread, with the same noise tables, and all that was set on this one.
OrogenStatus orogen_filler_clone(const OrogenFiller *filler, OrogenFiller **out, OrogenError **error);

// Frees a filler.
void orogen_filler_free(OrogenFiller *filler);

// Compiles the code for `orogen_filler_blocks` now, so that the first chunk does not have to. The code differs
// by whether structures are set.
OrogenStatus orogen_filler_prepare(OrogenFiller *filler,
                                   OrogenError **error);

// The blocks of a chunk after the game's noise stage, as indices into the terrain's palette. `length` must be
// 256 times the height of the settings, or of the dimension if the terrain came from one or one is set.
//
// `ocean_floor` and `world_surface` may each be NULL, or receive the chunk's 256 heights of that kind.
OrogenStatus orogen_filler_blocks(OrogenFiller *filler,
                                  int32_t chunk_x,
                                  int32_t chunk_z,
                                  uint16_t *out,
                                  size_t length,
                                  int32_t *ocean_floor,
                                  int32_t *world_surface,
                                  OrogenError **error);

// As `orogen_filler_prepare`, for `orogen_filler_chunk` up to `step`.
OrogenStatus orogen_filler_prepare_step(OrogenFiller *filler, OrogenStep step, OrogenError **error);

// Makes a chunk as it is after `step`, which must not be later than the terrain was loaded for.
OrogenStatus orogen_filler_chunk(OrogenFiller *filler,
                                 int32_t chunk_x,
                                 int32_t chunk_z,
                                 OrogenStep step,
                                 OrogenChunk **out,
                                 OrogenError **error);

// Switches the search for fluids that need a tick on or off. It is on at first.
OrogenStatus orogen_filler_set_fluid_ticks(OrogenFiller *filler, bool enabled, OrogenError **error);

// For each of `columns`, one above its highest block of a kind, or the settings' `min_y` if it has none.
// `length` must be the number of columns.
OrogenStatus orogen_filler_heights(OrogenFiller *filler,
                                   OrogenHeightKind kind,
                                   const OrogenColumns *columns,
                                   int32_t *out,
                                   size_t length,
                                   OrogenError **error);

// Gives chunks the dimension's range of y instead of the noise settings'. Terrain outside it is cut off, and
// blocks outside the settings' range are air. Both numbers must be multiples of 16.
OrogenStatus orogen_filler_set_dimension(OrogenFiller *filler,
                                         int32_t min_y,
                                         uint32_t height,
                                         OrogenError **error);

// Switches ore veins on or off. At first they are as in the game's noise stage: on only before 26.3.
OrogenStatus orogen_filler_set_ore_veins(OrogenFiller *filler, bool enabled, OrogenError **error);

// Makes terrain adapt to a copy of `structures`, until the next such call. NULL stands for none, as at first.
OrogenStatus orogen_filler_set_structures(OrogenFiller *filler,
                                          const OrogenStructures *structures,
                                          OrogenError **error);

// Makes work fail with `OROGEN_ERROR_CANCELLED` while `cancel` is raised. With NULL, as at first, none does.
OrogenStatus orogen_filler_set_cancel(OrogenFiller *filler, const OrogenCancel *cancel, OrogenError **error);

// Loads a function. `name` is an id, an entry of the settings such as `noise_router.final_density`, a JSON
// object, or the path of a file ending in `.json`: do not pass on names from people who may not read your files.
//
// `settings` is the id of the noise settings. NULL stands for `minecraft:overworld`, or `orogen:overworld`
// with Orogen's own pack.
OrogenStatus orogen_function_load(const OrogenPacks *packs,
                                  const char *name,
                                  const char *settings,
                                  OrogenFlags flags,
                                  OrogenFunction **out,
                                  OrogenError **error);

// Frees a function. Its code stays until its samplers are freed too.
void orogen_function_free(OrogenFunction *function);

// What is odd about the files that it reaches, as text for a log. It is empty if nothing is, and for NULL.
const char *orogen_function_warnings(const OrogenFunction *function);

// Whether it computes in `double`, as before 26.3, and not in `float`. For NULL it is false.
bool orogen_function_is_double(const OrogenFunction *function);

// The noise settings that it was loaded with. It is an error if there were none.
OrogenStatus orogen_function_settings(const OrogenFunction *function,
                                      OrogenSettings *out,
                                      OrogenError **error);

// A builder with no packs. It is never NULL.
OrogenBuilder *orogen_builder_new(void);

// Frees a builder.
void orogen_builder_free(OrogenBuilder *builder);

// Adds a folder, zip, client jar or server jar. It is not looked at before `orogen_packs_open`.
OrogenStatus orogen_builder_add_path(OrogenBuilder *builder, const char *path, OrogenError **error);

// Adds a copy of a zip or jar that is in memory. Messages call the pack `name`.
OrogenStatus orogen_builder_add_archive(OrogenBuilder *builder,
                                        const char *name,
                                        const uint8_t *bytes,
                                        size_t length,
                                        OrogenError **error);

// Adds a pack from copies of its files. Messages call the pack `name`.
OrogenStatus orogen_builder_add_files(OrogenBuilder *builder,
                                      const char *name,
                                      const OrogenFile *files,
                                      size_t count,
                                      OrogenError **error);

// Adds Orogen's own pack, for later ones to build on.
OrogenStatus orogen_builder_add_embedded(OrogenBuilder *builder, OrogenError **error);

// Switches on an overlay folder, above those that apply by themselves.
OrogenStatus orogen_builder_add_overlay(OrogenBuilder *builder, const char *name, OrogenError **error);

// Says whose rules apply: a release such as `1.21.5`, or a pack format number. By default the packs tell.
OrogenStatus orogen_builder_set_game(OrogenBuilder *builder, const char *version, OrogenError **error);

// Changes a limit, such as `node_count`, for the packs and for all that is loaded from them.
OrogenStatus orogen_builder_set_limit(OrogenBuilder *builder,
                                      const char *name,
                                      uint64_t value,
                                      OrogenError **error);

// Opens the packs that `builder` describes. If it has none, that is Orogen's own pack.
OrogenStatus orogen_packs_open(const OrogenBuilder *builder, OrogenPacks **out, OrogenError **error);

// Frees packs.
void orogen_packs_free(OrogenPacks *packs);

// The game version whose rules apply. For NULL it is empty.
const char *orogen_packs_game(const OrogenPacks *packs);

// The number of dimensions under the default preset. For NULL it is 0.
size_t orogen_packs_dimension_count(const OrogenPacks *packs);

// The id of one of those, or NULL past the end. The overworld, the Nether and the End come first.
const char *orogen_packs_dimension_id(const OrogenPacks *packs, size_t index);

// What is odd about the packs themselves, as text for a log. It is empty if nothing is, and for NULL.
const char *orogen_packs_warnings(const OrogenPacks *packs);

// Builds the noise tables for a world's seed.
OrogenStatus orogen_sampler_new(const OrogenFunction *function,
                                int64_t seed,
                                OrogenSampler **out,
                                OrogenError **error);

// A sampler for another thread, with the same noise tables, structures and cancellation flag.
OrogenStatus orogen_sampler_clone(const OrogenSampler *sampler, OrogenSampler **out, OrogenError **error);

// Frees a sampler.
void orogen_sampler_free(OrogenSampler *sampler);

// Compiles the code for a kind of read now, so that the first such read does not have to. The code differs
// by whether structures are set.
OrogenStatus orogen_sampler_prepare(OrogenSampler *sampler, OrogenQuery query, OrogenError **error);

// The value at one block, as the game's point reads give it. A `float` is widened exactly.
OrogenStatus orogen_sampler_sample(OrogenSampler *sampler,
                                   int32_t x,
                                   int32_t y,
                                   int32_t z,
                                   double *out,
                                   OrogenError **error);

// The same for `count` blocks, at several times the rate. `blocks` has the x, y and z of each in turn.
OrogenStatus orogen_sampler_sample_many(OrogenSampler *sampler,
                                        const int32_t *blocks,
                                        size_t count,
                                        double *out,
                                        OrogenError **error);

// The value of each sample of `volume`, as the game's chunk fill gives it. `length` must be their number. It
// is an error if the function computes in `double`.
OrogenStatus orogen_sampler_fill_f32(OrogenSampler *sampler,
                                     const OrogenVolume *volume,
                                     float *out,
                                     size_t length,
                                     OrogenError **error);

// As `orogen_sampler_fill_f32`, for any function.
OrogenStatus orogen_sampler_fill_f64(OrogenSampler *sampler,
                                     const OrogenVolume *volume,
                                     double *out,
                                     size_t length,
                                     OrogenError **error);

// For each column of `volume`, one above its highest block whose value is above zero, or the volume's lowest
// y if it has none. The step on y must be 1, and `length` the number of columns.
OrogenStatus orogen_sampler_heights(OrogenSampler *sampler,
                                    const OrogenVolume *volume,
                                    int32_t *out,
                                    size_t length,
                                    OrogenError **error);

// Makes a copy of `structures` what the `beardifier` node reads. With NULL, as at first, that node is 0.
OrogenStatus orogen_sampler_set_structures(OrogenSampler *sampler,
                                           const OrogenStructures *structures,
                                           OrogenError **error);

// Makes reads fail with `OROGEN_ERROR_CANCELLED` while `cancel` is raised. With NULL, as at first, none does.
OrogenStatus orogen_sampler_set_cancel(OrogenSampler *sampler,
                                       const OrogenCancel *cancel,
                                       OrogenError **error);

// The message, which may have many lines. For NULL it is empty.
const char *orogen_error_message(const OrogenError *error);

// Frees an error.
void orogen_error_free(OrogenError *error);

// Loads the noise step of some settings, with their height and no biomes. `settings` and `flags` are as for
// `orogen_function_load`. For the world that the game would make, use `orogen_dimension_terrain`.
OrogenStatus orogen_terrain_load(const OrogenPacks *packs,
                                 const char *settings,
                                 OrogenFlags flags,
                                 OrogenTerrain **out,
                                 OrogenError **error);

// Frees terrain. Its code stays until its fillers are freed too.
void orogen_terrain_free(OrogenTerrain *terrain);

// What is odd about the files that it reaches, as text for a log. It is empty if nothing is, and for NULL.
const char *orogen_terrain_warnings(const OrogenTerrain *terrain);

// Its noise settings.
OrogenStatus orogen_terrain_settings(const OrogenTerrain *terrain, OrogenSettings *out, OrogenError **error);

// The number of states in its palette, which serves all its chunks and fillers. For NULL it is 0.
size_t orogen_terrain_palette_size(const OrogenTerrain *terrain);

// A state of its palette, such as `minecraft:water[level=0]`, or NULL past the end. State 0 is air.
const char *orogen_terrain_palette_state(const OrogenTerrain *terrain, size_t index);

// The number of ids in its palette of biomes, which serves all its chunks. It is 0 if it has none, and for NULL.
size_t orogen_terrain_biome_count(const OrogenTerrain *terrain);

// An id of that palette, such as `minecraft:plains`, or NULL past the end.
const char *orogen_terrain_biome_id(const OrogenTerrain *terrain, size_t index);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OROGEN_H */
