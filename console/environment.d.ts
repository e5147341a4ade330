/// <reference types="vite/client" />

/** Filled in by vite.config.ts. */
declare const LIST_KEYS_BY_KIND: Record<string, import('./resource/list-keys.ts').ListKeys>;
