import { describe } from 'vitest';
import { openDatabase } from '../../src/app/backend.js';
import { embeddedSettings } from '../store/fixtures.js';
import { databaseContract } from './database.js';

describe('SQLite', () => {
  databaseContract(() => {
    const settings = embeddedSettings();
    return () => openDatabase(settings);
  });
});
