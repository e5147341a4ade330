import { defineConfig } from 'vite';
import { cloudOf, KIND_NAMES, loadKind, titleOf } from '../clouds/registry.ts';
import { shapeOf } from '../model/spec/shape.ts';
import { listKeysOf } from './resource/list-keys.ts';

// The kinds bring their clouds' SDKs with them, so the page gets only the little that it needs of them.
const titles = KIND_NAMES.map((name) => [name, titleOf(name)]);
const clouds = KIND_NAMES.map((name) => [name, cloudOf(name)]);
const listKeys = await Promise.all(
  KIND_NAMES.map(async (name) => [name, listKeysOf(shapeOf((await loadKind(name)).schema))]),
);

export default defineConfig({
  define: {
    TITLES_BY_KIND: JSON.stringify(Object.fromEntries(titles)),
    CLOUDS_BY_KIND: JSON.stringify(Object.fromEntries(clouds)),
    LIST_KEYS_BY_KIND: JSON.stringify(Object.fromEntries(listKeys)),
  },
});
