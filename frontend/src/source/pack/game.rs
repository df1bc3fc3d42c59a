//! Choosing the game version, and refusing packs of the other era.

use super::meta::VERSION_JSON;
use super::shape::{Effort, Shape, has_nether_noises};
use super::single::{Files, Pack};
use crate::density::graph::Era;
use crate::diagnostic::{Diagnostic, Severity};
use crate::version::GameVersion;

/// Whose rules apply, and who says so.
pub(super) struct Choice {
    pub game: GameVersion,
    /// The pack that told, unless the user did or nobody did.
    told_by: Option<String>,
}

impl Choice {
    /// The version that was asked for, or else that of the first game jar, or else that of the first pack that
    /// tells one.
    pub fn new(
        asked: Option<GameVersion>,
        packs: &[Pack],
        overlays: &[String],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let choice = match asked {
            Some(game) => {
                let game =
                    game.supported().map_err(|why| Diagnostic::error("unsupported-game", why.to_string()))?;
                Self { game, told_by: None }
            }
            None => Self::told_by_packs(packs, overlays, warnings)?,
        };
        if choice.game.major > GameVersion::V26_3.major {
            let format = choice.game.major;
            let message = format!("format {format} is newer than Orogen knows, so the rules of 26.3 apply");
            warnings.push(Diagnostic::warning("newer-game", message));
        }
        Ok(choice)
    }

    fn told_by_packs(
        packs: &[Pack],
        overlays: &[String],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let told = |game, pack: &Pack| Self { game, told_by: Some(pack.name().to_owned()) };
        for pack in packs {
            if let Some(game) = pack.meta.jar {
                let refused = |why| pack.container.error("unsupported-game", VERSION_JSON, format!("{why}"));
                return Ok(told(game.supported().map_err(refused)?, pack));
            }
        }
        for pack in packs {
            if let Some(game) = version_of(pack, overlays, warnings)? {
                return Ok(told(game, pack));
            }
        }
        Ok(Self { game: GameVersion::V26_3, told_by: None })
    }

    /// Refuses a pack that was made for the other era. If the pack claims this era, its files are mistakes
    /// instead, which stop only the loads that reach them.
    pub fn admit(&self, pack: &Pack, files: &Files) -> Result<(), Diagnostic> {
        let game = self.game;
        let name = pack.name();
        let claimed = pack.meta.jar.or(pack.meta.format());
        let is_meant = claimed.map_or(self.told_by.is_none(), |format| format.era() == game.era());
        if is_meant {
            return Ok(());
        }
        let shape = Shape::of(pack, files, Effort::ERA);
        let Some((era, clue)) = shape.era.filter(|(era, _)| *era != game.era()) else { return Ok(()) };
        if let Some(error) = shape.too_old {
            return Err(error);
        }
        let cause = match &self.told_by {
            Some(other) => format!("`{other}` is for {game}"),
            None => format!("the game version is {game}"),
        };
        let message =
            format!("the packs mix two eras: `{name}` is written for {}, but {cause}", era_name(era));
        let wanted = claimed.filter(|format| format.era() == era && format.is_release());
        let wanted = wanted.unwrap_or(if era == Era::Old { GameVersion::V26_2 } else { GameVersion::V26_3 });
        let pass = match &self.told_by {
            Some(other) => format!("in place of `{other}`, pass the jar of a version that the pack is for"),
            None => "pass a `--game` that the pack is for".to_owned(),
        };
        let port = if era == Era::Old { ", which `orogen port` can write" } else { "" };
        let help = format!(
            "26.3 changed both the files and the arithmetic; {pass}, such as {wanted}, or use an edition of \
             the pack for {game}{port}"
        );
        Err(clue.diagnostic(Severity::Error, "mixed-eras", message).with_help(help))
    }
}

fn era_name(era: Era) -> &'static str {
    match era {
        Era::Old => "the format from before 26.3",
        Era::Modern => "the format of 26.3",
    }
}

/// The format in a pack's `pack.mcmeta`, unless reading its files by that format would fail or give other
/// terrain. Then it is the release that the files fit.
fn version_of(
    pack: &Pack,
    overlays: &[String],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<GameVersion>, Diagnostic> {
    let claimed = pack.meta.format().map(|format| format.min(GameVersion::V26_3));
    let usable = claimed.and_then(|format| format.supported().ok());
    let files = pack.files(usable.unwrap_or(GameVersion::V26_2), overlays, &mut Vec::new())?;
    let era = Shape::of(pack, &files, Effort::ERA).era.map(|(era, _)| era);
    let Some(era) = era.or(usable.map(GameVersion::era)) else { return Ok(None) };
    let usable = usable.filter(|format| format.era() == era);
    // Within the old era, only 1.19 and 26.1 changed what a file means.
    let is_in_doubt = |format: GameVersion| {
        format < GameVersion::V1_19 || format.major < GameVersion::NETHER_NOISES && has_nether_noises(&files)
    };
    let game = match usable {
        Some(format) if !is_in_doubt(format) => format,
        _ if era == Era::Modern => GameVersion::V26_3,
        _ => {
            let shape = Shape::of(pack, &files, Effort::VERSION);
            // Without the Nether's own noises, the files expect the seeding from before 26.1.
            let ceiling = if shape.oldest < GameVersion::NETHER_NOISES {
                GameVersion::V1_21_11
            } else {
                GameVersion::V26_2
            };
            let fits = |release: &GameVersion| {
                release.major <= shape.newest.max(shape.oldest) && *release <= ceiling
            };
            let newest = GameVersion::releases().rfind(fits).unwrap_or(ceiling);
            usable.filter(|format| format.major >= shape.oldest).unwrap_or(newest)
        }
    };
    if claimed.is_some_and(|format| format != game) {
        let message =
            format!("the files of `{}` do not fit its format, so they are read as {game}", pack.name());
        warnings
            .push(Diagnostic::warning("guessed-game", message).with_help("choose a version with `--game`"));
    }
    Ok(Some(game))
}
