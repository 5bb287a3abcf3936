# Artifact Hub's repository file. After you add the repository there, set repositoryID to the id
# that it gives you, which marks you as the verified publisher, and list the owners.
owners: []
