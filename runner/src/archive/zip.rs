//! The entries of a zip, and their bytes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use flate2::read::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};

use crate::model::with_help;

const DAMAGED: &str = "the zip is damaged";

pub struct Zip(ZipArchive<FileReader>);

pub struct ZipEntry {
    pub name: String,
    pub place: ZipPosition,
    pub size: u64,
    pub is_link: bool,
    pub is_encrypted: bool,
}

#[derive(Clone, Copy)]
pub struct ZipPosition {
    wayfinder: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
}

impl Zip {
    pub fn open(path: &Path) -> Result<Zip> {
        Ok(Zip(ZipArchive::from_file(File::open(path)?, &mut vec![0; RECOMMENDED_BUFFER_SIZE])
            .context(DAMAGED)?))
    }

    pub fn claimed_entries(&self) -> usize {
        self.0.entries_hint().try_into().unwrap_or(usize::MAX)
    }

    pub fn entries(&self, most: usize) -> Result<Vec<ZipEntry>> {
        let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
        let mut records = self.0.entries(&mut buffer);
        let mut entries = Vec::new();
        while entries.len() < most
            && let Some(record) = records.next_entry().context(DAMAGED)?
        {
            // After a version and a checksum, this field has the name in UTF-8.
            let field = record.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
            let unicode_path = field.and_then(|(_, field)| field.get(5..));
            entries.push(ZipEntry {
                name: name(unicode_path.unwrap_or(record.file_path().as_ref())),
                place: ZipPosition { wayfinder: record.wayfinder(), method: record.compression_method() },
                size: record.uncompressed_size_hint(),
                is_link: record.mode().is_symlink(),
                is_encrypted: record.flags().is_encrypted(),
            });
        }
        Ok(entries)
    }

    /// Fails at the end if the size or the checksum is not what the zip says.
    pub fn reader(&self, place: ZipPosition) -> Result<Box<dyn Read + '_>> {
        let entry = self.0.get_entry(place.wayfinder).context(DAMAGED)?;
        let unpacked: Box<dyn Read> = match place.method {
            CompressionMethod::STORE => Box::new(entry.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
            method => bail!(with_help(
                format!("it is packed by {method}"),
                "unpack the zip yourself, and give the folder"
            )),
        };
        Ok(Box::new(entry.verifying_reader(unpacked)))
    }
}

/// A zip does not say which code page its names are in. Ukrainian and Russian Windows write CP866.
fn name(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::IBM866.decode(bytes).0.into_owned(), String::from)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_from_a_ukrainian_or_russian_windows_is_read() {
        assert_eq!(super::name(b"\xE2\xA5\xE1\xE2/01.in"), "тест/01.in");
    }
}
