// Production code frees only large arrays. Tests free all of them, so that a use after free also fails on small
// samples.
import { arenaOptions } from '../../src/core/resources/arena.ts';

arenaOptions.minBytes = 1;
