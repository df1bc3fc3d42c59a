/* Makes a few finished chunks of the overworld on two threads of its own, and prints what they are made of.
 *
 * Usage: chunks [SEED [PACK]...]
 */

#include <orogen.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORKERS = 2, CHUNKS_EACH = 2 };

typedef struct {
    pthread_t thread;
    OrogenFiller *filler;
    int32_t chunk_z;
    size_t height;
    size_t *blocks_of_state; /* One count for each entry of the terrain's two palettes. */
    size_t *quarts_of_biome;
} Worker;

/* A server would log the message, free it and go on. */
static void check(OrogenStatus status, OrogenError **error) {
    if (status != OROGEN_OK) {
        fprintf(stderr, "%s\n", orogen_error_message(*error));
        orogen_error_free(*error);
        exit(EXIT_FAILURE);
    }
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (memory == NULL) abort();
    return memory;
}

static OrogenTerrain *load(char **paths, int count, OrogenExtent *extent) {
    OrogenError *error;
    OrogenBuilder *builder = orogen_builder_new();
    for (int i = 0; i < count; i++) check(orogen_builder_add_path(builder, paths[i], &error), &error);

    OrogenPacks *packs;
    OrogenDimension *dimension;
    OrogenTerrain *terrain;
    check(orogen_packs_open(builder, &packs, &error), &error);
    check(orogen_dimension_load(packs, NULL, NULL, NULL, 0, &dimension, &error), &error);
    check(orogen_dimension_extent(dimension, extent, &error), &error);
    check(orogen_dimension_terrain(dimension, OROGEN_STEP_TERRAIN, &terrain, &error), &error);
    fprintf(stderr, "%s%s", orogen_packs_warnings(packs), orogen_terrain_warnings(terrain));

    orogen_dimension_free(dimension);
    orogen_packs_free(packs);
    orogen_builder_free(builder);
    return terrain;
}

static void *work(void *argument) {
    Worker *worker = argument;
    OrogenError *error;
    size_t block_count = 256 * worker->height;
    size_t quart_count = 4 * worker->height;
    uint16_t *blocks = allocate(block_count, sizeof *blocks);
    uint16_t *quarts = allocate(quart_count, sizeof *quarts);
    for (int32_t x = 0; x < CHUNKS_EACH; x++) {
        OrogenChunk *chunk;
        check(orogen_filler_chunk(worker->filler, x, worker->chunk_z, OROGEN_STEP_TERRAIN, &chunk, &error), &error);
        check(orogen_chunk_blocks(chunk, OROGEN_ORDER_SECTIONS, blocks, block_count, &error), &error);
        check(orogen_chunk_biomes(chunk, OROGEN_ORDER_SECTIONS, quarts, quart_count, &error), &error);
        orogen_chunk_free(chunk);
        for (size_t i = 0; i < block_count; i++) worker->blocks_of_state[blocks[i]]++;
        for (size_t i = 0; i < quart_count; i++) worker->quarts_of_biome[quarts[i]]++;
    }
    free(quarts);
    free(blocks);
    return NULL;
}

static void report(const OrogenTerrain *terrain, const Worker *workers) {
    for (size_t state = 0; state < orogen_terrain_palette_size(terrain); state++) {
        size_t count = 0;
        for (int i = 0; i < WORKERS; i++) count += workers[i].blocks_of_state[state];
        if (count > 0) printf("%8zu blocks of %s\n", count, orogen_terrain_palette_state(terrain, state));
    }
    for (size_t biome = 0; biome < orogen_terrain_biome_count(terrain); biome++) {
        size_t count = 0;
        for (int i = 0; i < WORKERS; i++) count += workers[i].quarts_of_biome[biome];
        if (count > 0) printf("%8zu quarts of %s\n", count, orogen_terrain_biome_id(terrain, biome));
    }
}

int main(int argc, char **argv) {
    OrogenError *error;
    int64_t seed = 0;
    if (argc > 1) check(orogen_parse_seed(argv[1], &seed, &error), &error);
    OrogenExtent extent;
    OrogenTerrain *terrain = argc > 2 ? load(argv + 2, argc - 2, &extent) : load(NULL, 0, &extent);

    OrogenFiller *filler;
    check(orogen_filler_new(terrain, seed, &filler, &error), &error);

    Worker workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        Worker *worker = &workers[i];
        check(orogen_filler_clone(filler, &worker->filler, &error), &error);
        worker->chunk_z = i;
        worker->height = extent.height;
        worker->blocks_of_state = allocate(orogen_terrain_palette_size(terrain), sizeof(size_t));
        worker->quarts_of_biome = allocate(orogen_terrain_biome_count(terrain), sizeof(size_t));
        if (pthread_create(&worker->thread, NULL, work, worker) != 0) abort();
    }
    for (int i = 0; i < WORKERS; i++) pthread_join(workers[i].thread, NULL);
    report(terrain, workers);

    for (int i = 0; i < WORKERS; i++) {
        orogen_filler_free(workers[i].filler);
        free(workers[i].blocks_of_state);
        free(workers[i].quarts_of_biome);
    }
    orogen_filler_free(filler);
    orogen_terrain_free(terrain);
    return EXIT_SUCCESS;
}
