//! Assembles the page in `target/playground`, or serves that folder on loopback.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use corpus::{Example, project_path, read_text};
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

fn main() -> Result<()> {
    let site = project_path("target/playground");
    match Vec::from_iter(std::env::args().skip(1)).as_slice() {
        [job, module] if job == "assemble" => assemble(Path::new(module), &site),
        [job, port] if job == "serve" => serve(&site, port.parse().context("PORT must be a port number")?),
        _ => bail!("usage: site assemble MODULE, or site serve PORT"),
    }
}

fn assemble(module: &Path, site: &Path) -> Result<()> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(module)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .omit_default_module_path(false)
        .generate(site)?;
    for file in corpus::files_below("playground/site") {
        fs::copy(project_path(&file), site.join(file.file_name().context("no file name")?))?;
    }
    let as_json = |Example { manifest, settings }: Example| -> Result<Value> {
        let name = manifest.file_stem().context("no file name")?.to_string_lossy();
        let settings = settings.map(read_text).unwrap_or_default();
        Ok(json!({ "name": name, "manifests": read_text(&manifest), "settings": settings }))
    };
    let examples: Value = corpus::examples().into_iter().map(as_json).collect::<Result<_>>()?;
    let side = |name| {
        corpus::files_below(format!("examples/plan/{name}")).iter().map(read_text).collect::<Vec<_>>().join("---\n")
    };
    fs::write(site.join("plan.json"), json!({ "before": side("before"), "after": side("after") }).to_string())?;
    fs::write(site.join("why.json"), json!(read_text("examples/why/waiting.yaml")).to_string())?;
    Ok(fs::write(site.join("examples.json"), examples.to_string())?)
}

fn serve(site: &Path, port: u16) -> Result<()> {
    let server =
        Server::http(("127.0.0.1", port)).map_err(|error| anyhow!("port {port}: {error}; set PORT to another"))?;
    println!("The playground is at http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().unwrap_or_default();
        // The site is flat, so nothing but a file's name is taken from the URL.
        let file = site.join(Path::new(path).file_name().unwrap_or("index.html".as_ref()));
        let mime = mime_guess::from_path(&file).first_or_octet_stream();
        let header = Header::from_bytes("Content-Type", mime.as_ref()).expect("a MIME type is ASCII");
        _ = request.respond(match fs::read(&file) {
            Ok(bytes) => Response::from_data(bytes).with_header(header),
            Err(_) => Response::from_string("not found").with_status_code(404),
        });
    }
    Ok(())
}
