/// <reference types="vite/client" />

// vite.config.ts fills these in from the registry.
declare const TITLES_BY_KIND: Record<string, string>;
declare const CLOUDS_BY_KIND: Record<string, string>;
declare const LIST_KEYS_BY_KIND: Record<string, import('./resource/list-keys.ts').ListKeys>;
