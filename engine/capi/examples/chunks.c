/* Makes a few chunks on two threads of its own, and prints what they are made of.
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
    size_t blocks_in_chunk;
    size_t *counts; /* One for each state of the palette. */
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

static OrogenTerrain *load(char **paths, int count) {
    OrogenError *error;
    OrogenBuilder *builder = orogen_builder_new();
    for (int i = 0; i < count; i++) check(orogen_builder_add_path(builder, paths[i], &error), &error);

    OrogenPacks *packs;
    OrogenTerrain *terrain;
    check(orogen_packs_open(builder, &packs, &error), &error);
    check(orogen_terrain_load(packs, NULL, 0, &terrain, &error), &error);
    fprintf(stderr, "%s%s", orogen_packs_warnings(packs), orogen_terrain_warnings(terrain));

    orogen_packs_free(packs);
    orogen_builder_free(builder);
    return terrain;
}

static void *work(void *argument) {
    Worker *worker = argument;
    OrogenError *error;
    size_t length = worker->blocks_in_chunk;
    uint16_t *blocks = allocate(length, sizeof *blocks);
    for (int32_t x = 0; x < CHUNKS_EACH; x++) {
        check(orogen_filler_blocks(worker->filler, x, worker->chunk_z, blocks, length, NULL, NULL, &error), &error);
        for (size_t i = 0; i < length; i++) worker->counts[blocks[i]]++;
    }
    free(blocks);
    return NULL;
}

int main(int argc, char **argv) {
    OrogenError *error;
    int64_t seed = 0;
    if (argc > 1) check(orogen_parse_seed(argv[1], &seed, &error), &error);
    OrogenTerrain *terrain = argc > 2 ? load(argv + 2, argc - 2) : load(NULL, 0);

    OrogenSettings settings;
    OrogenFiller *filler;
    check(orogen_terrain_settings(terrain, &settings, &error), &error);
    check(orogen_filler_new(terrain, seed, &filler, &error), &error);
    size_t states = orogen_terrain_palette_size(terrain);

    Worker workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        Worker *worker = &workers[i];
        check(orogen_filler_clone(filler, &worker->filler, &error), &error);
        worker->chunk_z = i;
        worker->blocks_in_chunk = (size_t)256 * settings.height;
        worker->counts = allocate(states, sizeof *worker->counts);
        if (pthread_create(&worker->thread, NULL, work, worker) != 0) abort();
    }
    for (int i = 0; i < WORKERS; i++) pthread_join(workers[i].thread, NULL);

    for (size_t state = 0; state < states; state++) {
        size_t count = 0;
        for (int i = 0; i < WORKERS; i++) count += workers[i].counts[state];
        if (count > 0) printf("%8zu %s\n", count, orogen_terrain_palette_state(terrain, state));
    }

    for (int i = 0; i < WORKERS; i++) {
        orogen_filler_free(workers[i].filler);
        free(workers[i].counts);
    }
    orogen_filler_free(filler);
    orogen_terrain_free(terrain);
    return EXIT_SUCCESS;
}
