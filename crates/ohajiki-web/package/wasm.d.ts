// ./build-web writes wasm.js, which holds the engine as text.
declare const text: string;
export default text;
