//! `ohajiki view`: the engine runs here, and a page in the browser draws.

mod change;
mod chapter;
mod request;
mod server;
mod session;
mod timeline;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use ohajiki_formats::{EXAMPLES, Error, Source};

use crate::options::SceneArgs;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a particle file or the name of an example [default: the first example]
    scene: Option<PathBuf>,
    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    options: SceneArgs,
}

impl Args {
    /// The scene that the command line names, as its file is now.
    fn source(&self) -> Result<Source, Error> {
        self.options.source(self.scene.as_deref().unwrap_or(EXAMPLES[0].name.as_ref()))
    }
}

pub fn main(args: Args) -> Result<(), Error> {
    let source = args.source()?;
    chapter::start(&source)?;
    let port = args.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let cause =
            if error.kind() == ErrorKind::AddrInUse { "it is in use".into() } else { error.to_string() };
        Error::Failed(format!("cannot listen on port {port} ({cause}): give another --port, or leave it out"))
    })?;
    let failed = |error| Error::Failed(format!("the viewer cannot go on: {error}"));
    let address = format!("http://{}/", listener.local_addr().map_err(failed)?);
    terminal::print(|out| writeln!(out, "{address}"))?;
    if !args.no_open && open::that_detached(&address).is_err() {
        terminal::note("No browser could be started: open that address in one.");
    }
    terminal::note("Ctrl-C stops the viewer.");
    server::serve(listener, args, &source).map_err(failed)
}
