use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    ops::ControlFlow,
    path::Path,
    sync::Arc,
    time::Duration,
};

use ureq::{
    Agent,
    http::StatusCode,
    tls::{RootCerts, TlsConfig},
};

use super::{Download, ModelError, at};

/// Fetches into `part`, going on from whatever it already holds. The caller checks the hash.
pub(super) fn fetch(
    download: &Download,
    part: &Path,
    progress: &mut dyn FnMut(u64) -> ControlFlow<()>,
) -> Result<(), ModelError> {
    let url = &download.url;
    let failed = |reason: String| ModelError::Network { url: url.clone(), reason };
    let mut report = |done| progress(done).continue_value().ok_or(ModelError::Cancelled);
    let mut file = File::options().create(true).append(true).open(part).map_err(at(part))?;
    let mut done = file.metadata().map_err(at(part))?.len();
    report(done)?;
    if done == download.bytes {
        return Ok(());
    }

    let mut request = agent().get(url);
    if done > 0 {
        request = request.header("Range", format!("bytes={done}-"));
    }
    let response = request.call().map_err(|error| failed(error.to_string()))?;
    match response.status() {
        StatusCode::PARTIAL_CONTENT => {}
        // There is nothing beyond what is already here.
        StatusCode::RANGE_NOT_SATISFIABLE => return Ok(()),
        // The server sends everything, whatever was asked for.
        StatusCode::OK => (file, done) = (File::create(part).map_err(at(part))?, 0),
        status => return Err(failed(format!("the server answered {status}"))),
    }

    let mut body = BufReader::with_capacity(1 << 17, response.into_body().into_reader());
    loop {
        let block = body.fill_buf().map_err(|error| failed(error.to_string()))?;
        let length = block.len();
        if length == 0 {
            return file.sync_all().map_err(at(part));
        }
        done += length as u64;
        // The hash would fail anyway; stopping here keeps an endless reply from filling the disk.
        if done > download.bytes.saturating_mul(2) {
            drop(file);
            fs::remove_file(part).map_err(at(part))?;
            return Err(ModelError::Mismatch { url: url.clone() });
        }
        file.write_all(block).map_err(at(part))?;
        body.consume(length);
        report(done)?;
    }
}

/// Trusts the system's certificates. The proxy comes from the usual variables by default.
fn agent() -> Agent {
    // The provider that rustls prefers needs CMake on some systems, and these files are public and pinned by hash.
    #[allow(deprecated)]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider)
        .build();
    Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("tableside/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_resolve(Some(Duration::from_secs(20)))
        .timeout_connect(Some(Duration::from_secs(20)))
        // A mirror may fetch a large file itself before it answers.
        .timeout_per_read(Some(Duration::from_secs(120)))
        .build()
        .new_agent()
}
