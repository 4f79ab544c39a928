// Types for the imports of flechette-adapter.ts. The library publishes its types apart from its source.
declare module '@uwdata/flechette/src/compression.js' {
  export { setCompressionCodec } from '@uwdata/flechette';
}
declare module '@uwdata/flechette/src/constants.js' {
  export { CompressionType, Type } from '@uwdata/flechette';
}
declare module '@uwdata/flechette/src/decode/decode-ipc.js' {
  export { decodeIPC } from '@uwdata/flechette/dist/types/decode/decode-ipc.js';
}
declare module '@uwdata/flechette/src/decode/table-from-ipc.js' {
  export { createTable } from '@uwdata/flechette/dist/types/decode/table-from-ipc.js';
}
declare module '@uwdata/flechette/src/util/read.js' {
  export { readInt32, readObject, readOffset } from '@uwdata/flechette/dist/types/util/read.js';
}
