/* Holds the library to what the header promises, with values that follow from the graphs. It calls every function. */

#include <orogen.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Hosts in other languages have copies of these layouts. */
_Static_assert(sizeof(OrogenVolume) == 36 && offsetof(OrogenVolume, step) == 24, "OrogenVolume");
_Static_assert(sizeof(OrogenColumns) == 20 && offsetof(OrogenColumns, step) == 16, "OrogenColumns");
_Static_assert(sizeof(OrogenSettings) == 12 && offsetof(OrogenSettings, sea_level) == 8, "OrogenSettings");
_Static_assert(sizeof(OrogenExtent) == 20 && offsetof(OrogenExtent, sea_level) == 16, "OrogenExtent");
_Static_assert(sizeof(OrogenPiece) == 32 && offsetof(OrogenPiece, adaptation) == 28, "OrogenPiece");
_Static_assert(sizeof(OrogenStructures) == 4 * sizeof(void *), "OrogenStructures");
_Static_assert(sizeof(OrogenFile) == 3 * sizeof(void *), "OrogenFile");

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FUNCTIONS "data/t/worldgen/density_function/"
#define COORDINATE(axis) \
    "{\"type\": \"gradient\", \"axis\": \"" axis "\", \"from_coordinate\": -8192, \"to_coordinate\": 8192," \
    " \"from_value\": -8192, \"to_value\": 8192}"

enum { HEIGHT = 32, SEA = 12, BLOCKS = 256 * HEIGHT };

/* Ground whose height is x, with the sea at 12. */
static const char *const RAMP[][2] = {
    {"pack.mcmeta", "{\"pack\": {\"description\": \"\", \"min_format\": 121, \"max_format\": 121}}"},
    {FUNCTIONS "ramp.json", "{\"type\": \"sub\", \"left\": " COORDINATE("x") ", \"right\": " COORDINATE("y") "}"},
    {FUNCTIONS "odd.json", "/* a comment */ 1"},
    {FUNCTIONS "broken.json", "{\"type\": \"ad\"}"},
    {FUNCTIONS "a copy.json", "1"},
    {"extra/" FUNCTIONS "odd.json", "2"},
    {"data/minecraft/worldgen/noise_settings/overworld.json",
     "{\"noise\": {\"min_y\": 0, \"height\": 32}, \"sea_level\": 12, \"default_block\": \"stone\","
     " \"default_fluid\": \"water\", \"legacy_random_source\": false, \"disable_mob_generation\": false,"
     " \"noise_router\": {\"temperature\": 0, \"vegetation\": 0, \"continents\": 0, \"erosion\": 0, \"depth\": 0,"
     " \"ridges\": 0, \"chunk_surface_level\": 0, \"final_density\": \"t:ramp\"}, \"spawn_target\": [],"
     " \"material_rule\": \"t:top\"}"},
    {"data/t/worldgen/material_rule/top.json", "{\"type\": \"block\", \"result_state\": \"stone\"}"},
};

/* The same ground in a dimension of 48 blocks from y = -16. Its biomes alternate from chunk to chunk, and its
 * rule turns stone into sand. */
#define BIOME(temperature) \
    "{\"temperature\": " temperature ", \"downfall\": 0, \"has_precipitation\": true, \"carvers\": []}"
static const char *const BOARD[][2] = {
    {"data/t/worldgen/biome/cold.json", BIOME("-0.5")},
    {"data/t/worldgen/biome/warm.json", BIOME("1.5")},
    {"data/t/dimension/board.json",
     "{\"type\": {\"min_y\": -16, \"height\": 48}, \"generator\": {\"type\": \"noise\", \"settings\": \"overworld\","
     " \"biome_source\": {\"type\": \"checkerboard\", \"scale\": 0, \"biomes\": [\"t:cold\", \"t:warm\"]}}}"},
    {"data/t/worldgen/material_rule/top.json", "{\"type\": \"block\", \"result_state\": \"sand\"}"},
};
enum { BOARD_MIN_Y = -16, BOARD_HEIGHT = 48, BOARD_BLOCKS = 256 * BOARD_HEIGHT, BOARD_QUARTS = 4 * BOARD_HEIGHT };

static int passed, failed;
static OrogenError *error;

static void expect(bool holds, const char *what, int line) {
    if (holds) {
        passed++;
    } else {
        failed++;
        fprintf(stderr, "line %d: %s\n%s\n", line, what, orogen_error_message(error));
    }
}

static void expect_status(OrogenStatus found, OrogenStatus status, const char *words, const char *call, int line) {
    bool has_message = error != NULL && strstr(orogen_error_message(error), words) != NULL;
    expect(found == status && (status == OROGEN_OK ? error == NULL : has_message), call, line);
    orogen_error_free(error);
    error = NULL;
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define FAILS(status, words, call, ...) expect_status(call(__VA_ARGS__, &error), status, words, #call, __LINE__)
#define REFUSED(words, ...) FAILS(OROGEN_ERROR_ARGUMENT, words, __VA_ARGS__)
#define OK(...) FAILS(OROGEN_OK, "", __VA_ARGS__)

static void add_pack(OrogenBuilder *builder, const char *name, const char *const texts[][2], size_t count) {
    OrogenFile *files = malloc(count * sizeof *files);
    if (files == NULL) abort();
    for (size_t i = 0; i < count; i++) {
        files[i] = (OrogenFile){texts[i][0], (const uint8_t *)texts[i][1], strlen(texts[i][1])};
    }
    OK(orogen_builder_add_files, builder, name, files, count);
    free(files);
}

static OrogenBuilder *ramp(void) {
    OrogenBuilder *builder = orogen_builder_new();
    add_pack(builder, "ramp", RAMP, COUNT(RAMP));
    return builder;
}

static OrogenBuilder *board(void) {
    OrogenBuilder *builder = ramp();
    add_pack(builder, "board", BOARD, COUNT(BOARD));
    return builder;
}

/* These helpers free each handle before its descendants are used, as a garbage collector may. */
static OrogenPacks *open_packs(OrogenBuilder *builder) {
    OrogenPacks *packs;
    OK(orogen_packs_open, builder, &packs);
    orogen_builder_free(builder);
    return packs;
}

static OrogenSampler *open_sampler(OrogenBuilder *builder, const char *name, OrogenFlags flags) {
    OrogenPacks *packs = open_packs(builder);
    OrogenFunction *function;
    OrogenSampler *sampler;
    OK(orogen_function_load, packs, name, NULL, flags, &function);
    orogen_packs_free(packs);
    OK(orogen_sampler_new, function, 0, &sampler);
    orogen_function_free(function);
    return sampler;
}

static double value_at(OrogenSampler *sampler, int32_t x, int32_t y, int32_t z) {
    double value = -777;
    OK(orogen_sampler_sample, sampler, x, y, z, &value);
    return value;
}

static void versions_and_seeds(void) {
    int64_t seed = 0;
    EXPECT(orogen_abi_version() == OROGEN_ABI_VERSION && strchr(orogen_version(), '.') != NULL);
    OK(orogen_parse_seed, "hello", &seed);
    EXPECT(seed == 99162322);
    REFUSED("blank", orogen_parse_seed, " ", &seed);
    REFUSED("UTF-8", orogen_parse_seed, "caf\xe9", &seed);
    EXPECT(orogen_parse_seed("", &seed, NULL) == OROGEN_ERROR_ARGUMENT);
}

static void loading(void) {
    OrogenPacks *packs = open_packs(ramp());
    EXPECT(strcmp(orogen_packs_game(packs), "26.3") == 0);
    EXPECT(strstr(orogen_packs_warnings(packs), "a copy.json") != NULL);

    OrogenFunction *function, *none;
    OrogenSettings settings = {0};
    OK(orogen_function_load, packs, "t:odd", NULL, 0, &function);
    OK(orogen_function_settings, function, &settings);
    EXPECT(settings.min_y == 0 && settings.height == HEIGHT && settings.sea_level == SEA);
    EXPECT(!orogen_function_is_double(function) && strstr(orogen_function_warnings(function), "comment") != NULL);

    none = function;
    FAILS(OROGEN_ERROR_PACK, "broken.json", orogen_function_load, packs, "t:broken", NULL, 0, &none);
    EXPECT(none == NULL);
    FAILS(OROGEN_ERROR_PACK, "t:absent", orogen_function_load, packs, "t:odd", "t:absent", 0, &none);
    REFUSED("0x10", orogen_function_load, packs, "t:odd", NULL, 16, &none);
    orogen_function_free(function);
    orogen_packs_free(packs);

    OrogenBuilder *builder = ramp();
    OK(orogen_builder_add_embedded, builder);
    OK(orogen_builder_add_overlay, builder, "extra");
    OrogenSampler *sampler = open_sampler(
        builder, "{\"type\": \"add\", \"left\": \"t:odd\", \"right\": \"orogen:grid/x\"}", OROGEN_INTERPRETER);
    EXPECT(value_at(sampler, 5, 0, 0) == 7);
    orogen_sampler_free(sampler);
}

static void packs_that_do_not_open(void) {
    OrogenPacks *packs;
    OrogenBuilder *builder = orogen_builder_new();
    OK(orogen_builder_add_path, builder, "no such pack.zip");
    FAILS(OROGEN_ERROR_PACK, "no such pack.zip", orogen_packs_open, builder, &packs);
    OK(orogen_builder_add_archive, builder, "upload", (const uint8_t *)"not a zip", 9);
    FAILS(OROGEN_ERROR_PACK, "upload", orogen_packs_open, builder, &packs);
    OK(orogen_builder_set_game, builder, "1.12");
    REFUSED("1.12", orogen_packs_open, builder, &packs);
    orogen_builder_free(builder);

    builder = ramp();
    REFUSED("entry_count", orogen_builder_set_limit, builder, "entries", 2);
    OK(orogen_builder_set_limit, builder, "entry_count", 2);
    FAILS(OROGEN_ERROR_LIMIT, "entry_count", orogen_packs_open, builder, &packs);
    orogen_builder_free(builder);
}

static void the_old_era_computes_in_double(void) {
    OrogenBuilder *builder = orogen_builder_new();
    OK(orogen_builder_set_game, builder, "1.21.5");
    OrogenPacks *packs = open_packs(builder);
    OrogenFunction *function;
    OrogenSampler *sampler;
    OrogenSettings settings;
    OK(orogen_function_load, packs, "{\"type\": \"abs\", \"argument\": -0.1}", NULL, 0, &function);
    REFUSED("settings", orogen_function_settings, function, &settings);
    OK(orogen_sampler_new, function, 0, &sampler);

    const OrogenVolume one = {{0, 0, 0}, {1, 1, 1}, {1, 1, 1}};
    double wide = 0;
    float narrow = 0;
    OK(orogen_sampler_fill_f64, sampler, &one, &wide, 1);
    EXPECT(orogen_function_is_double(function) && wide == 0.1);
    REFUSED("f64", orogen_sampler_fill_f32, sampler, &one, &narrow, 1);
    orogen_packs_free(packs);
    orogen_function_free(function);
    orogen_sampler_free(sampler);
}

static void reading(OrogenFlags flags) {
    OrogenSampler *sampler = open_sampler(ramp(), "noise_router.final_density", flags);
    for (OrogenQuery query = 0; query <= OROGEN_QUERY_HEIGHTS; query++) OK(orogen_sampler_prepare, sampler, query);
    REFUSED("query", orogen_sampler_prepare, sampler, 99);
    EXPECT(value_at(sampler, -3, 4, 9) == -7);

    const int32_t blocks[] = {5, 1, 0, -2, -9, 3};
    double values[2];
    OK(orogen_sampler_sample_many, sampler, blocks, 2, values);
    EXPECT(values[0] == 4 && values[1] == 7);
    OK(orogen_sampler_sample_many, sampler, NULL, 0, NULL);

    /* Fresh from malloc, so that valgrind sees any value that is not written, and any that is written too far. */
    OrogenVolume volume = {{-1, -2, 0}, {3, 7, 2}, {2, 1, 5}};
    float *densities = malloc(42 * sizeof *densities);
    int32_t *heights = malloc(6 * sizeof *heights);
    if (densities == NULL || heights == NULL) abort();
    REFUSED("41", orogen_sampler_fill_f32, sampler, &volume, densities, 41);
    REFUSED("elements", orogen_sampler_fill_f32, sampler, &volume, densities, SIZE_MAX);
    REFUSED("`out` is NULL", orogen_sampler_fill_f32, sampler, &volume, NULL, 42);
    REFUSED("aligned", orogen_sampler_fill_f32, sampler, &volume, (float *)((uintptr_t)densities + 1), 42);
    OK(orogen_sampler_fill_f32, sampler, &volume, densities, 42);
    OK(orogen_sampler_heights, sampler, &volume, heights, 6);
    int wrong = 0;
    for (int column = 0; column < 6; column++) {
        int x = -1 + 2 * (column % 3);
        for (int y = -2; y < 5; y++) wrong += densities[7 * column + y + 2] != (float)(x - y);
        wrong += heights[column] != x;
    }
    EXPECT(wrong == 0);

    volume.size[0] = volume.size[2] = 1 << 20;
    EXPECT(orogen_sampler_fill_f32(sampler, &volume, densities, 42, NULL) != OROGEN_OK);
    volume.step[0] = 0;
    REFUSED("step", orogen_sampler_heights, sampler, &volume, heights, 6);
    free(heights);
    free(densities);
    orogen_sampler_free(sampler);
}

static void structures(void) {
    OrogenSampler *sampler = open_sampler(ramp(), "{\"type\": \"beardifier\"}", 0), *clone;
    OrogenPiece piece = {{0, 0, 0}, {4, 4, 4}, 0, OROGEN_ADAPTATION_BURY};
    const OrogenStructures near = {&piece, 1, NULL, 0};
    OK(orogen_sampler_set_structures, sampler, &near);
    piece.adaptation = 99;
    REFUSED("adaptation", orogen_sampler_set_structures, sampler, &near);
    OK(orogen_sampler_clone, sampler, &clone);
    OK(orogen_sampler_set_structures, sampler, NULL);
    /* `bury` is 1 at the piece's ground level, and falls to 0 over 6 blocks. */
    EXPECT(value_at(clone, 2, 0, 2) == 1 && value_at(clone, 7, 0, 2) == 0.5 && value_at(sampler, 2, 0, 2) == 0);
    orogen_sampler_free(sampler);
    orogen_sampler_free(clone);
}

typedef struct {
    OrogenFiller *filler;
    OrogenStatus status;
    uint16_t *blocks;
    int32_t floor[256], surface[256];
} Job;

static void *make_chunk(void *argument) {
    Job *job = argument;
    job->status = orogen_filler_blocks(job->filler, 0, -5, job->blocks, BLOCKS, job->floor, job->surface, NULL);
    return NULL;
}

static int mistakes(const OrogenTerrain *terrain, const Job *job) {
    int wrong = 0;
    for (int column = 0; column < 256; column++) {
        int x = column % 16;
        for (int y = 0; y < HEIGHT; y++) {
            const char *state = orogen_terrain_palette_state(terrain, job->blocks[HEIGHT * column + y]);
            wrong += strcmp(state, y < x ? "minecraft:stone" : y < SEA ? "minecraft:water" : "minecraft:air") != 0;
        }
        wrong += job->floor[column] != x || job->surface[column] != (x > SEA ? x : SEA);
    }
    return wrong;
}

static void blocks_on_two_threads(const OrogenTerrain *terrain, const OrogenFiller *filler) {
    Job jobs[2];
    pthread_t threads[COUNT(jobs)];
    for (size_t i = 0; i < COUNT(jobs); i++) {
        OK(orogen_filler_clone, filler, &jobs[i].filler);
        jobs[i].blocks = malloc(BLOCKS * sizeof(uint16_t));
        if (pthread_create(&threads[i], NULL, make_chunk, &jobs[i]) != 0) abort();
    }
    for (size_t i = 0; i < COUNT(jobs); i++) {
        pthread_join(threads[i], NULL);
        EXPECT(jobs[i].status == OROGEN_OK && mistakes(terrain, &jobs[i]) == 0);
        orogen_filler_free(jobs[i].filler);
        free(jobs[i].blocks);
    }
}

static void terrain_and_fillers(void) {
    OrogenPacks *packs = open_packs(ramp());
    OrogenTerrain *terrain;
    OrogenFiller *filler;
    OrogenSettings settings = {0};
    OK(orogen_terrain_load, packs, "overworld", 0, &terrain);
    orogen_packs_free(packs);
    OK(orogen_terrain_settings, terrain, &settings);
    EXPECT(settings.height == HEIGHT && *orogen_terrain_warnings(terrain) == '\0');
    EXPECT(orogen_terrain_palette_size(terrain) == 4 && orogen_terrain_palette_state(terrain, 4) == NULL);
    OK(orogen_filler_new, terrain, 0, &filler);
    blocks_on_two_threads(terrain, filler);
    orogen_terrain_free(terrain);

    const OrogenColumns columns = {{3, 0}, {2, 1}, 17};
    int32_t heights[2];
    OK(orogen_filler_set_ore_veins, filler, false);
    OK(orogen_filler_set_structures, filler, NULL);
    OK(orogen_filler_prepare, filler);
    OK(orogen_filler_heights, filler, OROGEN_HEIGHT_WORLD_SURFACE, &columns, heights, 2);
    EXPECT(heights[0] == SEA && heights[1] == 20);
    REFUSED("kind", orogen_filler_heights, filler, 99, &columns, heights, 2);

    static uint16_t blocks[256 * 64];
    REFUSED("multiples of 16", orogen_filler_set_dimension, filler, -8, 64);
    OK(orogen_filler_set_dimension, filler, -16, 64);
    REFUSED("16384 blocks", orogen_filler_blocks, filler, 9, 0, blocks, BLOCKS, NULL, NULL);
    REFUSED("2147483647", orogen_filler_blocks, filler, INT32_MAX, 0, blocks, COUNT(blocks), NULL, NULL);
    OK(orogen_filler_blocks, filler, 9, 0, blocks, COUNT(blocks), NULL, NULL);
    EXPECT(blocks[15] == 0 && blocks[16] != 0 && blocks[47] != 0 && blocks[48] == 0);

    OrogenCancel *cancel = orogen_cancel_new();
    OK(orogen_filler_set_cancel, filler, cancel);
    orogen_cancel_set(cancel, true);
    orogen_cancel_free(cancel);
    FAILS(OROGEN_ERROR_CANCELLED, "cancelled", orogen_filler_blocks, filler, 0, 0, blocks, COUNT(blocks), NULL, NULL);
    orogen_filler_free(filler);
}

static OrogenDimension *open_board(OrogenFlags flags) {
    OrogenPacks *packs = open_packs(board());
    OrogenDimension *dimension;
    OK(orogen_dimension_load, packs, "t:board", NULL, NULL, flags, &dimension);
    orogen_packs_free(packs);
    return dimension;
}

static void dimensions(void) {
    OrogenPacks *packs = open_packs(board());
    OrogenDimension *dimension;
    EXPECT(orogen_packs_dimension_count(packs) == 2 && orogen_packs_dimension_id(packs, 2) == NULL);
    EXPECT(strcmp(orogen_packs_dimension_id(packs, 1), "t:board") == 0);
    FAILS(OROGEN_ERROR_PACK, "t:board", orogen_dimension_load, packs, "t:bored", NULL, NULL, 0, &dimension);
    FAILS(OROGEN_ERROR_PACK, "minecraft:flat", orogen_dimension_load, packs, NULL, "flat", NULL, 0, &dimension);
    OK(orogen_dimension_load, packs, NULL, NULL, NULL, 0, &dimension);
    EXPECT(strcmp(orogen_dimension_id(dimension), "minecraft:overworld") == 0);
    orogen_dimension_free(dimension);
    orogen_packs_free(packs);

    OrogenExtent extent = {0};
    OrogenFunction *function;
    OrogenSampler *sampler;
    dimension = open_board(0);
    OK(orogen_dimension_extent, dimension, &extent);
    EXPECT(extent.min_y == BOARD_MIN_Y && extent.height == BOARD_HEIGHT && extent.sea_level == SEA);
    EXPECT(extent.terrain_min_y == 0 && extent.terrain_height == HEIGHT);
    EXPECT(*orogen_dimension_warnings(dimension) == '\0');
    OK(orogen_dimension_function, dimension, "noise_router.final_density", &function);
    orogen_dimension_free(dimension);
    OK(orogen_sampler_new, function, 0, &sampler);
    EXPECT(value_at(sampler, -3, 4, 9) == -7);
    orogen_function_free(function);
    orogen_sampler_free(sampler);
}

static void biomes(OrogenFlags flags) {
    OrogenDimension *dimension = open_board(flags);
    OrogenBiomes *source;
    OrogenBiomeSampler *original, *sampler;
    OK(orogen_dimension_biomes, dimension, &source);
    orogen_dimension_free(dimension);
    EXPECT(orogen_biomes_count(source) == 2 && strcmp(orogen_biomes_id(source, 1), "t:warm") == 0);
    EXPECT(orogen_biomes_id(source, 2) == NULL && *orogen_biomes_warnings(source) == '\0');
    OK(orogen_biome_sampler_new, source, 0, &original);
    orogen_biomes_free(source);
    OK(orogen_biome_sampler_clone, original, &sampler);
    orogen_biome_sampler_free(original);
    OK(orogen_biome_sampler_prepare, sampler);

    uint16_t found[BOARD_QUARTS];
    float temperature = 0;
    OK(orogen_biome_sampler_block, sampler, 24, 0, 8, &found[0]);
    OK(orogen_biome_sampler_temperature, sampler, 24, 0, 8, &temperature);
    EXPECT(found[0] == 1 && temperature == 1.5f);

    const int32_t blocks[] = {15, 0, 0, 16, 0, 0, -1, 0, -1};
    OK(orogen_biome_sampler_look_up, sampler, blocks, 3, found);
    EXPECT(found[0] == 0 && found[1] == 1 && found[2] == 0);

    const OrogenColumns columns = {{0, 0}, {3, 2}, 16};
    REFUSED("5", orogen_biome_sampler_grid, sampler, &columns, 0, found, 5);
    OK(orogen_biome_sampler_grid, sampler, &columns, 0, found, 6);
    EXPECT(memcmp(found, (const uint16_t[]){0, 1, 0, 1, 0, 1}, 6 * sizeof *found) == 0);

    REFUSED("191", orogen_biome_sampler_chunk, sampler, 0, -5, found, BOARD_QUARTS - 1);
    OK(orogen_biome_sampler_chunk, sampler, 0, -5, found, BOARD_QUARTS);
    EXPECT(found[0] == 1 && found[BOARD_QUARTS - 1] == 1);

    /* With no `spawn_target`, the search stays at the origin. */
    int32_t x = 1, z = 1;
    OK(orogen_biome_sampler_set_cancel, sampler, NULL);
    OK(orogen_biome_sampler_spawn_search, sampler, &x, &z);
    EXPECT(x == 0 && z == 0);
    orogen_biome_sampler_free(sampler);
}

/* How many blocks of the chunk at x = 0 are not as they should be, in either order. */
static int mistakes_on_board(const OrogenTerrain *terrain, const OrogenChunk *chunk, const char *ground) {
    uint16_t *columns = malloc(BOARD_BLOCKS * sizeof *columns);
    uint16_t *sections = malloc(BOARD_BLOCKS * sizeof *sections);
    if (columns == NULL || sections == NULL) abort();
    OK(orogen_chunk_blocks, chunk, OROGEN_ORDER_COLUMNS, columns, BOARD_BLOCKS);
    OK(orogen_chunk_blocks, chunk, OROGEN_ORDER_SECTIONS, sections, BOARD_BLOCKS);
    int wrong = 0;
    for (int column = 0; column < 256; column++) {
        for (int up = 0; up < BOARD_HEIGHT; up++) {
            int x = column % 16, y = BOARD_MIN_Y + up;
            const char *state = y < 0 ? "minecraft:air" : y < x ? ground : y < SEA ? "minecraft:water" : "minecraft:air";
            uint16_t number = columns[BOARD_HEIGHT * column + up];
            wrong += strcmp(orogen_terrain_palette_state(terrain, number), state) != 0;
            wrong += sections[256 * up + column] != number;
        }
    }
    free(sections);
    free(columns);
    return wrong;
}

static void chunks_after_each_step(OrogenFlags flags) {
    OrogenDimension *dimension = open_board(flags);
    OrogenTerrain *terrain;
    OrogenFiller *filler;
    OrogenChunk *chunk;
    REFUSED("step", orogen_dimension_terrain, dimension, 99, &terrain);
    OK(orogen_dimension_terrain, dimension, OROGEN_STEP_TERRAIN, &terrain);
    orogen_dimension_free(dimension);
    EXPECT(orogen_terrain_biome_count(terrain) == 2 && strcmp(orogen_terrain_biome_id(terrain, 0), "t:cold") == 0);
    OK(orogen_filler_new, terrain, 0, &filler);
    OK(orogen_filler_set_fluid_ticks, filler, true);
    OK(orogen_filler_prepare_step, filler, OROGEN_STEP_TERRAIN);

    OK(orogen_filler_chunk, filler, 0, -5, OROGEN_STEP_NOISE, &chunk);
    EXPECT(mistakes_on_board(terrain, chunk, "minecraft:stone") == 0);
    orogen_chunk_free(chunk);
    OK(orogen_filler_chunk, filler, 0, -5, OROGEN_STEP_TERRAIN, &chunk);
    orogen_filler_free(filler);
    EXPECT(mistakes_on_board(terrain, chunk, "minecraft:sand") == 0);
    orogen_terrain_free(terrain);

    uint16_t quarts[BOARD_QUARTS];
    int32_t heights[256];
    REFUSED("order", orogen_chunk_biomes, chunk, 99, quarts, BOARD_QUARTS);
    REFUSED("192 quarts", orogen_chunk_biomes, chunk, OROGEN_ORDER_COLUMNS, quarts, 4);
    OK(orogen_chunk_biomes, chunk, OROGEN_ORDER_SECTIONS, quarts, BOARD_QUARTS);
    EXPECT(quarts[0] == 1 && quarts[BOARD_QUARTS - 1] == 1);
    REFUSED("kind", orogen_chunk_heightmap, chunk, 99, heights, 256);
    OK(orogen_chunk_heightmap, chunk, OROGEN_HEIGHTMAP_OCEAN_FLOOR, heights, 256);
    EXPECT(heights[0] == BOARD_MIN_Y && heights[5] == 5);
    OK(orogen_chunk_heightmap, chunk, OROGEN_HEIGHTMAP_MOTION_BLOCKING, heights, 256);
    EXPECT(heights[5] == SEA && heights[15] == 15);

    /* Only aquifers leave fluids that may flow. */
    EXPECT(orogen_chunk_fluid_tick_count(chunk) == 0);
    OK(orogen_chunk_fluid_ticks, chunk, NULL, 0);
    REFUSED("0 fluids", orogen_chunk_fluid_ticks, chunk, heights, 1);
    orogen_chunk_free(chunk);
}

static void cancelling(void) {
    OrogenSampler *sampler = open_sampler(ramp(), "t:ramp", 0);
    OrogenCancel *cancel = orogen_cancel_new();
    const OrogenVolume volume = {{0, 0, 0}, {16, HEIGHT, 16}, {1, 1, 1}};
    static float densities[BLOCKS];
    OK(orogen_sampler_set_cancel, sampler, cancel);
    orogen_cancel_set(cancel, true);
    FAILS(OROGEN_ERROR_CANCELLED, "cancelled", orogen_sampler_fill_f32, sampler, &volume, densities, BLOCKS);
    orogen_cancel_set(cancel, false);
    OK(orogen_sampler_fill_f32, sampler, &volume, densities, BLOCKS);
    EXPECT(densities[BLOCKS - 1] == -16);
    orogen_cancel_free(cancel);
    orogen_sampler_free(sampler);
}

static void null_is_refused_or_ignored(void) {
    OrogenPacks *packs;
    OrogenSampler *sampler;
    double value;
    OrogenBuilder *builder = orogen_builder_new();
    REFUSED("`path` is NULL", orogen_builder_add_path, builder, NULL);
    REFUSED("`files` is NULL", orogen_builder_add_files, builder, "p", NULL, 1);
    REFUSED("`out` is NULL", orogen_packs_open, builder, NULL);
    REFUSED("`builder` is NULL", orogen_packs_open, NULL, &packs);
    REFUSED("`function` is NULL", orogen_sampler_new, NULL, 0, &sampler);
    REFUSED("`sampler` is NULL", orogen_sampler_sample, NULL, 0, 0, 0, &value);
    REFUSED("`filler` is NULL", orogen_filler_prepare, NULL);
    REFUSED("`dimension` is NULL", orogen_dimension_extent, NULL, NULL);
    REFUSED("`chunk` is NULL", orogen_chunk_fluid_ticks, NULL, NULL, 0);
    EXPECT(orogen_biomes_id(NULL, 0) == NULL && *orogen_dimension_id(NULL) == '\0');
    EXPECT(*orogen_packs_warnings(NULL) == '\0' && orogen_terrain_palette_size(NULL) == 0);
    orogen_cancel_set(NULL, true);
    orogen_packs_free(packs);
    orogen_sampler_free(sampler);
    orogen_builder_free(builder);
}

int main(void) {
    versions_and_seeds();
    loading();
    packs_that_do_not_open();
    the_old_era_computes_in_double();
    reading(0);
    reading(OROGEN_INTERPRETER | OROGEN_SCALAR);
    reading(OROGEN_REFERENCE);
    structures();
    terrain_and_fillers();
    dimensions();
    biomes(0);
    biomes(OROGEN_REFERENCE);
    chunks_after_each_step(0);
    chunks_after_each_step(OROGEN_REFERENCE);
    cancelling();
    null_is_refused_or_ignored();
    printf("%d passed, %d failed\n", passed, failed);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
