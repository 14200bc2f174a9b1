// A document in the fragment of an address. Users keep links, so every version must stay readable.
//
// Version 1 is `#v1=DATA`, where DATA is the document as JSON, in zlib's format, in base64url.

/** @import { SceneDocument } from "ohajiki/protocol.js" */

/** The most JSON in a link, in bytes. Browsers take addresses of about two million letters. */
const MAX_BYTES = 1.5e6;
const DAMAGED = "This link is damaged, perhaps cut short. Ask for it again.";
const TOO_LARGE = "This scene is too large for a link. Share it with Save as page.";
const LATER = "A later release of ohajiki made this link. Open it with a newer copy of this page.";

/** A link that cannot be made or read. Its message is for the user. */
export class LinkError extends Error {}

/**
 * The fragment, without its "#", that holds `document`.
 * @type {(document: SceneDocument) => Promise<string>}
 */
export async function fragmentOf(document) {
  const json = new Blob([JSON.stringify(document)]);
  if (json.size > MAX_BYTES) throw new LinkError(TOO_LARGE);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * The document in a fragment, if it has one.
 * @type {(fragment: URLSearchParams) => Promise<SceneDocument | undefined>}
 */
export async function documentIn(fragment) {
  const data = fragment.get("v1");
  if (data === null && [...fragment.keys()].some((key) => /^v\d+$/.test(key))) throw new LinkError(LATER);
  if (data === null) return undefined;
  try {
    const letters = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
    return checked(JSON.parse(await inflated(Uint8Array.from(letters, (letter) => letter.charCodeAt(0)))));
  } catch (error) {
    throw error instanceof LinkError ? error : new LinkError(DAMAGED);
  }
}

/**
 * A short link could swell a thousandfold, so it is fed in small pieces, and given up once it is too large.
 * @type {(bytes: Uint8Array<ArrayBuffer>) => Promise<string>}
 */
function inflated(bytes) {
  let [fed, size] = [0, 0];
  const pieces = new ReadableStream({
    pull(stream) {
      stream.enqueue(bytes.subarray(fed, fed + 4096));
      fed += 4096;
      if (fed >= bytes.length) stream.close();
    },
  });
  const limit = new TransformStream({
    transform(piece, stream) {
      size += piece.length;
      if (size > MAX_BYTES) throw new LinkError(TOO_LARGE);
      stream.enqueue(piece);
    },
  });
  // A response hides the cause of its stream's failure.
  return new Response(pieces.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit))
    .text()
    .catch((error) => Promise.reject(size > MAX_BYTES ? new LinkError(TOO_LARGE) : error));
}

/**
 * Takes just the fields of a document from a stranger's JSON.
 * @type {(json: Partial<SceneDocument>) => SceneDocument}
 */
function checked({ version, name, text, files = {} }) {
  if (typeof version === "number" && version > 1) throw new LinkError(LATER);
  const areTexts = !Array.isArray(files) && Object.values(files).every((part) => typeof part === "string");
  if (version !== 1 || typeof name !== "string" || typeof text !== "string" || !areTexts)
    throw new LinkError(DAMAGED);
  return { version, name, text, files: { ...files } };
}
