// What the page and a session say to each other (src/request.rs), and what carries it.

/**
 * @import { Plot } from "ohajiki/chart.js"
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Move } from "ohajiki/player.js"
 * @import { Sample } from "ohajiki/plots.js"
 *
 * @typedef {object} Transport What `connect(listener)` gives, in the host's module "ohajiki/transport.js".
 * @property {(request: string) => void} send
 * @property {() => void} restart Gives up the session, whatever it is doing, and opens a new one.
 *
 * @typedef {object} TransportListener
 * @property {() => void} opened A new session is there, with no document.
 * @property {(reply: string | ArrayBuffer) => void} received
 * @property {(offer: Offer) => void} offered Called after `opened`, and whenever the host's scene changes.
 * @property {(reason: string) => void} closed
 *
 * @typedef {object} Offer
 * @property {SceneDocument} [document] The host's own scene, if it has one.
 * @property {string} [error]
 * @property {string | null} [color] What the balls are to be coloured by at first.
 * @property {boolean} [opens] Whether a later offer is to be opened. By default, only a new version of the open one is.
 *
 * @typedef {object} SceneDocument All that is shown follows from this and the time (src/document.rs).
 * @property {number} version
 * @property {string} name
 * @property {string} text The scene, and then its timed actions as comments.
 * @property {Record<string, string>} files What it imports, in base64.
 *
 * @typedef {number | string | boolean | number[] | string[] | Shake | null} Value Null takes a key away.
 * @typedef {Record<string, Value>} Values Keys of a scene file, or paths such as "position.x".
 * @typedef {{verb: "set" | "add" | "remove" | "shoot" | "push", ball?: number, values?: Values}} BallChange
 * @typedef {{table: string, number: number}} ShapeName
 * @typedef {{do: "set", values: Values}
 *   | ({do: "ball"} & BallChange)
 *   | {do: "add-shape", table: string, values: Values}
 *   | {do: "add-string", balls: number[], anchor?: number[]}
 *   | ({do: "set-shape", values: Values} & ShapeName)
 *   | ({do: "remove-shape"} & ShapeName)
 *   | ({do: "push", shift: number[], duration: number} & ShapeName)
 *   | {do: "remove-action", number: number}
 *   | {do: "rack"}} Change
 * @typedef {Move
 *   | {do: "gallery" | "continue" | "stop" | "moment" | "findings"}
 *   | {do: "read", files: Record<string, string>}
 *   | {do: "load", document: SceneDocument, time: number, fresh: boolean}
 *   | {do: "edit", change: Change}
 *   | {do: "observe", color: string | null, topic: string | null}
 *   | {do: "ghost", shown: boolean}
 *   | {do: "predict", shot: BallChange}} Request
 *
 * @typedef {object} ShapeValues The keys of a shape's table, as numbers.
 * @property {number[]} [from]
 * @property {number[]} [to]
 * @property {number[]} [center]
 * @property {number} [radius]
 * @property {number[]} [radii]
 * @property {number} [angle]
 * @property {number[]} [axis]
 * @property {string} [name]
 * @property {boolean} [inside]
 * @property {number[]} [arc]
 * @property {number[]} [normal]
 * @property {number[]} [point]
 * @property {number} [offset]
 * @property {number[]} [min]
 * @property {number[]} [max]
 * @property {number[]} [anchor]
 * @property {number} [length]
 * @property {number} [restitution]
 * @property {number | null} [friction] Null if it is infinite.
 * @property {number[]} [velocity]
 * @property {number[]} [during] An infinite end is null.
 * @property {Shake} [shake]
 * @property {number} [temperature]
 * @property {number} [seed]
 * @typedef {{amplitude: number[], frequency: number, phase?: number}} Shake
 * @typedef {ShapeName & {values: ShapeValues, inRun?: number}} Shape `inRun` counts a billiard table's shapes too.
 * @typedef {{name: string, value: number | null, comment: string}} Parameter
 * @typedef {Required<BallChange> & {time: number}} Action
 *
 * @typedef {object} Scene What holds for the whole run. It comes once for each document.
 * @property {string} text
 * @property {number} speed The time that should pass in a second.
 * @property {number | null} duration
 * @property {number} restitution
 * @property {number | null} friction Null if it is infinite.
 * @property {number[]} gravity
 * @property {string} method
 * @property {string} arithmetic
 * @property {number[][] | null} bed The corners of the cloth between a table's cushions.
 * @property {number | null} slowing The deceleration of what slides on the cloth.
 * @property {Record<string, number> | null} shot The keys of the first `[[shot]]`.
 * @property {Shape[]} shapes
 * @property {Parameter[]} parameters
 * @property {Action[]} actions
 * @property {string[]} topics What can be measured.
 *
 * @typedef {object} Impact The last instant at which anything collided.
 * @property {number} time
 * @property {{ball: number, before: number[], after: number[]}[]} balls Their velocities.
 * @property {number} unlisted How many more balls took part.
 * @property {boolean} wall
 *
 * @typedef {object} Note What comes with each frame.
 * @property {boolean} arrived Whether it is the frame that was asked for, and not one on the way.
 * @property {number} destination The time that was asked for.
 * @property {Scene | null} scene
 * @property {{kept: number, added: Sample[]}} samples How the plots' history has changed.
 * @property {Impact | null} impact
 * @property {Record<string, number[][]> | null} travels For each kind of table, how far each of its shapes has moved.
 * @property {boolean} rest Whether nothing moves.
 * @property {boolean} ended Whether nothing moves, and no action is still to come.
 * @property {boolean} hasGhost Whether the true run is made alongside.
 * @property {number[][] | null} ghost Its positions, if it has got this far.
 * @property {string | null} message
 * @property {string | null} fault Why the run cannot go on.
 *
 * @typedef {Pick<Plot, "series" | "axes" | "log"> & {title: string, span?: number[]}} MeasuredPlot
 * @typedef {object} Findings What has been measured of the chosen topic (src/topic.rs).
 * @property {{name: string, value: number, error: number | null}[]} numbers
 * @property {string[]} notes
 * @property {MeasuredPlot[]} plots
 * @property {[string, string][]} [species] The name and the colour of each.
 *
 * @typedef {object} Example
 * @property {string} subject
 * @property {string} title
 * @property {SceneDocument} document
 *
 * @typedef {{ball: number, points: number[][], hit: number[] | null}} Track
 * @typedef {{tracks: Track[], finished: boolean, rest: boolean}} Paths
 *
 * @typedef {object} Reply
 * @property {Frame} [frame]
 * @property {string} [error] A refusal, with its place.
 * @property {string} [cause] The same without its place.
 * @property {number | null} [line]
 * @property {Example[]} [gallery]
 * @property {SceneDocument} [document]
 * @property {Paths} [paths]
 * @property {Findings | null} [findings]
 * @property {string} [text]
 */

/** @type {(frame: Frame) => Note} */
export const noteOf = (frame) => /** @type {Note} */ (frame.note);

/**
 * One of the program's messages, as a sentence for the page.
 * @type {(message: string) => string}
 */
export const sentence = (message) =>
  message.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");
