/** The bundler puts the file's text here. */
declare module "*.txt" {
  const text: string;
  export default text;
}
