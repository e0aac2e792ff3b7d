(* Proof.v proves the claim of Statement.v, and this is all that it assumes. *)

Require Statement.
Definition claim : Prop := Statement.claim.

Require Proof.
Definition checked : claim := Proof.verdict.

(* Only the axioms of these modules, for real numbers and machine integers, will be printed without a prefix. *)
From Coq Require Import ClassicalDedekindReals FunctionalExtensionality Classical_Prop Uint63.
Print Assumptions checked.
