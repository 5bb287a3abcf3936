//! Pairs each object with the older one that it replaces. An old object is paired once at most, so a
//! copy in a new environment is new.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Component;

use model::Change;

use super::Snapshot;
use super::content::Environment;
use super::key::Key;
use super::object::Object;

/// Each object after the change, in order, with its old version. Then the old objects that have no successor.
pub fn pair<'s>(snapshots: Change<&'s Snapshot<'s>>) -> Vec<Change<Option<Object<'s>>>> {
    let Change { before: old, after: new } = snapshots.map(|snapshot| snapshot.objects().collect::<Vec<_>>());
    let mut by_key: HashMap<&Key, Change<Vec<Candidate<'_>>>> = HashMap::new();
    for (position, object) in old.iter().enumerate().filter(|(_, object)| !object.key().name.is_empty()) {
        by_key.entry(object.key()).or_default().before.push(Candidate::new(position, *object));
    }
    for (position, object) in new.iter().enumerate() {
        if let Some(namesakes) = by_key.get_mut(object.key()) {
            namesakes.after.push(Candidate::new(position, *object));
        }
    }

    let mut pairs: Vec<_> = new.iter().map(|object| Change { before: None, after: Some(*object) }).collect();
    let mut paired = HashSet::new();
    for namesakes in by_key.into_values() {
        pair_by_environment(namesakes, &mut |positions| {
            pairs[positions.after].before = Some(old[positions.before]);
            paired.insert(positions.before);
        });
    }
    let removed = old.iter().enumerate().filter(|(position, _)| !paired.contains(position));
    pairs.extend(removed.map(|(_, object)| Change { before: Some(*object), after: None }));
    pairs
}

struct Candidate<'m> {
    position: usize,
    folder: Vec<Component<'m>>,
    file: Option<Component<'m>>,
    environment: Option<&'m Environment>,
}

impl<'m> Candidate<'m> {
    fn new(position: usize, object: Object<'m>) -> Self {
        let mut folder: Vec<_> = object.origin().components().collect();
        Self { position, file: folder.pop(), folder, environment: object.known_environment() }
    }
    /// The last folders of its path, and perhaps the file.
    fn path_end(&self, folders: usize, with_file: bool) -> Option<Vec<Component<'m>>> {
        let end = &self.folder[self.folder.len().checked_sub(folders)?..];
        Some(end.iter().copied().chain(self.file.filter(|_| with_file)).collect())
    }
}

type Namesakes<'m> = Change<Vec<Candidate<'m>>>;

/// Within each environment first. What is left may have moved into a build, or with its whole environment.
fn pair_by_environment(namesakes: Namesakes<'_>, join: &mut dyn FnMut(Change<usize>)) {
    let mut by_environment: BTreeMap<_, Namesakes<'_>> = BTreeMap::new();
    namesakes
        .before
        .into_iter()
        .for_each(|old| by_environment.entry(old.environment.map(|it| &it.name)).or_default().before.push(old));
    namesakes
        .after
        .into_iter()
        .for_each(|new| by_environment.entry(new.environment.map(|it| &it.name)).or_default().after.push(new));
    let mut left = Namesakes::default();
    for unpaired in by_environment.into_values().map(|together| pair_namesakes(together, join)) {
        left.before.extend(unpaired.before);
        left.after.extend(unpaired.after);
    }

    type Test = fn(Option<&Environment>) -> bool;
    let is_plain: Test = |it| it.is_none();
    let may_be_renamed: Test = |it| it.is_some_and(|it| it.may_be_renamed);
    let was_only_a_folder: Test = |it| it.is_some_and(|it| it.may_be_renamed && !it.has_deployer);
    let moves: [(Test, Test); 3] =
        [(is_plain, |_| true), (was_only_a_folder, is_plain), (may_be_renamed, may_be_renamed)];
    for (before, after) in moves {
        let taking_part = Change {
            before: left.before.extract_if(.., |it| before(it.environment)).collect(),
            after: left.after.extract_if(.., |it| after(it.environment)).collect(),
        };
        let unpaired = pair_namesakes(taking_part, join);
        left.before.extend(unpaired.before);
        left.after.extend(unpaired.after);
    }
}

/// Those whose folders end most alike are paired first, then those with one file name, then the least deep. Returns
/// the others.
fn pair_namesakes<'m>(namesakes: Namesakes<'m>, join: &mut dyn FnMut(Change<usize>)) -> Namesakes<'m> {
    if namesakes.as_ref().any(Vec::is_empty) {
        return namesakes;
    }
    let Change { before: mut old_ones, after: mut new_ones } = namesakes;
    new_ones.sort_by_key(|it| it.folder.len());
    old_ones.sort_by_key(|it| it.folder.len());
    let mut is_taken = vec![false; old_ones.len()];
    let depths = (0..=old_ones.last().map_or(0, |it| it.folder.len())).rev();
    for (folders, with_file) in depths.flat_map(|depth| [(depth, true), (depth, false)]) {
        let mut free: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, old_one) in old_ones.iter().enumerate().rev().filter(|(at, _)| !is_taken[*at]) {
            free.entry(old_one.path_end(folders, with_file)).or_default().push(at);
        }
        new_ones.retain(|new_one| {
            let found = new_one.path_end(folders, with_file).and_then(|end| free.get_mut(&Some(end))?.pop());
            if let Some(at) = found {
                is_taken[at] = true;
                join(Change { before: old_ones[at].position, after: new_one.position });
            }
            found.is_none()
        });
    }
    let unpaired = old_ones.into_iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
    Change { before: unpaired.map(|(old_one, _)| old_one).collect(), after: new_ones }
}
