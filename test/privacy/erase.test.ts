import { describe } from 'vitest';
import { scratchFolder } from '../support/stage.js';
import { itErasesASpace } from './erasing.js';

describe('erasing a space from SQLite', () => itErasesASpace(() => ({ COTERIE_DATA_DIR: scratchFolder() })));
