#!/usr/bin/env node
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { built } from './built.js';

/** @returns {string} */
function bundle() {
  try {
    return join(built('cli'), 'main.mjs');
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    return process.exit(1);
  }
}

await import(pathToFileURL(bundle()).href);
