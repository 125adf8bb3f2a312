//! The overview: the answer in a sentence, its notes, a bar for each target, and the members.

use std::io;

use fatlens_core::frontend::words::readable_bytes;
use fatlens_core::frontend::{Cell, Completeness, Measure, MemberSummary, Overview, TargetBar, Tone};

use super::grid::{Column, Grid, Need};
use super::output::Screen;
use super::style;

const LONGEST_BAR: usize = 32;
const SHORTEST_BAR: usize = 8;

pub fn overview(overview: &Overview) -> io::Result<()> {
    let mut screen = Screen::new();
    let facts = [
        Some(overview.artifact.name.clone()),
        overview.format.map(|format| format.to_string()),
        Some(readable_bytes(overview.artifact.file_size)),
        overview.is_saved.then(|| "from a saved report".into()),
    ];
    screen.paragraph(style::QUIET, "", &facts.into_iter().flatten().collect::<Vec<_>>().join(" · "))?;
    screen.paragraph(style::STRONG, "", &overview.sentence)?;
    if !overview.notes.is_empty() || !overview.leads.is_empty() {
        screen.end_line()?;
    }
    for note in &overview.notes {
        match note.tone {
            Tone::Caution => screen.paragraph(style::CAUTION, "! ", &note.text),
            Tone::Info => screen.paragraph(style::PLAIN, "· ", &note.text),
        }?;
    }
    overview.leads.iter().try_for_each(|lead| screen.paragraph(style::PLAIN, "→ ", &lead.text))?;
    if !overview.targets.is_empty() {
        screen.end_line()?;
        targets(&mut screen, &overview.targets)?;
    }
    if !overview.members.is_empty() {
        screen.end_line()?;
        members(&mut screen, &overview.members)?;
    }
    screen.finish()
}

fn targets(screen: &mut Screen, targets: &[TargetBar]) -> io::Result<()> {
    const BAR_COLUMN: usize = 6;
    let fitted = |bar_length| {
        let mut grid = Grid::new([
            Column::new("Target", Measure::Word, Need::High),
            Column::new("Images", Measure::Word, Need::Usual),
            Column::new("Compiled", Measure::Number, Need::High),
            Column::new("Uncompiled", Measure::Number, Need::Usual),
            Column::new("Stored", Measure::Number, Need::Low),
            Column::new("Decoded", Measure::Number, Need::High),
            Column::new("", Measure::Word, Need::Usual),
        ]);
        targets.iter().for_each(|target| grid.make_room_for(&target_cells(target, bar_length)));
        grid
    };
    let room = screen.width.unwrap_or(usize::MAX).saturating_sub(fitted(0).width());
    let bar_length = room.clamp(SHORTEST_BAR, LONGEST_BAR);
    let mut grid = fitted(bar_length);
    grid.fit(screen.width);
    grid.write_titles(screen)?;
    targets.iter().try_for_each(|target| {
        grid.write_row(screen, &target_cells(target, bar_length), |column| match column {
            BAR_COLUMN => style::of_vendor(target.vendor),
            _ if target.row.kernel_coverage == Completeness::Partial => style::CAUTION,
            _ => style::PLAIN,
        })
    })
}

fn target_cells(target @ TargetBar { row, share, .. }: &TargetBar, bar_length: usize) -> [Cell<'_>; 7] {
    let [compiled, uncompiled] = target.kernels().map(Cell::number);
    [
        Cell::text(Some(&row.target)),
        Cell::text(Some(row.kinds())),
        compiled,
        uncompiled,
        Cell::size(row.encoded_bytes),
        Cell::size(row.decoded_bytes),
        Cell::text(Some(bar(*share, bar_length))),
    ]
}

/// Drawn in halves of a character, and never empty for a share above nothing.
fn bar(share: f32, length: usize) -> String {
    let halves = (share * 2.0 * length as f32).ceil() as usize;
    "━".repeat(halves / 2) + &"╸".repeat(halves % 2)
}

fn members(screen: &mut Screen, members: &[MemberSummary]) -> io::Result<()> {
    let mut grid = Grid::new([
        Column::new("Member", Measure::Name, Need::High),
        Column::new("Size", Measure::Number, Need::Low),
        Column::new("Images", Measure::Number, Need::Low),
        Column::new("Kernels", Measure::Number, Need::Usual),
        Column::new("Targets", Measure::Name, Need::Usual),
        Column::new("", Measure::Word, Need::High),
    ]);
    members.iter().for_each(|member| grid.make_room_for(&member_cells(member)));
    grid.fit(screen.width);
    grid.write_titles(screen)?;
    members.iter().try_for_each(|member| {
        let style = if member.coverage.is_partial() { style::CAUTION } else { style::PLAIN };
        grid.write_row(screen, &member_cells(member), |_| style)
    })
}

fn member_cells(member: &MemberSummary) -> [Cell<'_>; 6] {
    [
        Cell::text(Some(&member.path)),
        Cell::size(member.bytes),
        Cell::Number(member.images),
        Cell::number((member.coverage.payloads != Completeness::NotRequested).then_some(member.kernel_names)),
        Cell::text(Some(&member.targets)),
        Cell::word(if member.coverage.is_partial() { "partly read" } else { "" }),
    ]
}
