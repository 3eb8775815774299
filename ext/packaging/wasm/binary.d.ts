/** The bundler puts the compiled module's bytes here. */
declare module "astar.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
