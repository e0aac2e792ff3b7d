(** * Every definition is true of some dictionary, and false of another

    Each dictionary has two inliers and one outlier in R^3.  There is one for each rung of the ladder, so no
    implication can be reversed.  The evidence is small enough to check by hand. *)

From Certify Require Import Entries.

(** The atoms' lengths are whole numbers, so the tower needs no roots. *)
#[local] Instance no_roots : tower := tower_of 1 [].
#[local] Instance their_meaning : meaning no_roots := tower_meaning 1 [].

Definition integers := map of_Z.
Definition three_atoms vectors lengths := atoms_of 3 [0; 1]%nat (map integers vectors) (integers lengths).
Ltac present_integers Pi := unfold Pi; present [] (integers [1; 1; 1]%Z).

(** The point (x a0 + y a1) / d;  the coordinates of x a0 + y a1;  and the square root of x / y. *)
Definition mix d x y := {| divisor := of_Z d; terms := [(0%nat, of_Z x); (1%nat, of_Z y)] |}.
Definition at_ x y := {| denominator := one; numerators := integers [x; y] |}.
Definition sqrt_of x y := {| top := of_Z x; bottom := of_Z y |}.

(** The polar of e1 and e2 is a square.  Its vertex 1 is (1, 1), and its vertex 2 is (1, -1). *)
Definition up k := {| negative := false; label := k |}.
Definition down k := {| negative := true; label := k |}.
Definition the_square :=
  {| basis := [0; 1]%nat; spanning := [mix 1 1 0; mix 1 0 1]; scaling := one; bounds := [one; one];
     vertices := [ {| cell := [up 1; up 2]; neighbours := [down 2; up 2]; corner := at_ 1 1 |};
                   {| cell := [up 1; down 2]; neighbours := [down 1; up 1]; corner := at_ 1 (-1) |} ] |}.

Module Orthonormal.
  Definition Pi := normalised (columns [[1; 0; 0]; [0; 1; 0]; [0; 0; 1]] [0; 1]%nat).
  #[local] Instance data : atoms := three_atoms [[1; 0; 0]; [0; 1; 0]; [0; 0; 1]]%Z [1; 1; 1]%Z.
  #[local] Instance presented : presents Pi. Proof. present_integers Pi. Qed.

  Example all_hold : Theorem14 Pi /\ PRC Pi /\ DRC Pi /\ OMP Pi /\ BP Pi.
  Proof. generalize (theorem14_holds eq_refl) (ladder Pi). tauto. Qed.

  Example inradius : inradius_between Pi 0.707 0.708.
  Proof. bound_inradius (radius_sound the_square eq_refl (sqrt_of 1 2) eq_refl) (sqrt_of 1 2) (mix 1 1 1). Qed.

  Example not_the_inradius : ~ is_inradius Pi 0.7 /\ ~ is_inradius Pi 0.71.
  Proof. destruct inradius as (r & Hr & ?). split; intros E%(inradius_unique Pi r _ Hr); lra. Qed.

  Example a_corner : exists w, equal 3 w (fun i => nth i [1; 1; 0] 0) /\ dual_point Pi w.
  Proof.
    exists (place (mix 1 1 1)). split; [|now apply (dual_point_spec _ [0; 1]%nat (spanning the_square))].
    intros [|[|[|i]]] Hi; [| | |lia]; unfold place, scale; cbn [expand mix terms divisor fold_right fst snd];
      rewrite !entries_add_multiple; unfold step; rewrite !entries_add_multiple; unfold step, entries;
      cbn [raw data three_atoms atoms_of map integers nth]; autorewrite with value; lra.
  Qed.

  Example not_a_corner : in_polar Pi (fun _ => 0) /\ ~ dual_point Pi (fun _ => 0).
  Proof.
    split; [apply polar_zero|]. intros [_ Hrigid]%dual_point_iff.
    assert (polar_ok (mix 1 1 1) = true) as (_ & [Hspan _] & Hnonzero)%polar_spec by reflexivity.
    apply (Hrigid (place (mix 1 1 1))); [|easy].
    split; [easy|]. intros j _. unfold correlation. rewrite dot_zero, Rabs_R0 by easy. lra.
  Qed.
End Orthonormal.

Module Only_Theorem14_fails.
  Definition Pi := normalised (columns [[1; 0; 3]; [0; 1; 0]; [0; 0; 4]] [0; 1]%nat).
  #[local] Instance data : atoms := three_atoms [[1; 0; 0]; [0; 1; 0]; [3; 0; 4]]%Z [1; 1; 5]%Z.
  #[local] Instance presented : presents Pi. Proof. present_integers Pi. Qed.

  Example verdicts : ~ Theorem14 Pi /\ PRC Pi.
  Proof.
    split; [now apply (theorem14_fails 2 0)|].
    apply (prc_holds (sqrt_of 1 2) (mix 1 1 1) (sqrt_of 9 25) [mix 1 3 0]); [|reflexivity].
    now apply (radius_sound the_square).
  Qed.
End Only_Theorem14_fails.

Module PRC_fails.
  Definition Pi := normalised (columns [[1; 0; 4]; [0; 1; 0]; [0; 0; 3]] [0; 1]%nat).
  #[local] Instance data : atoms := three_atoms [[1; 0; 0]; [0; 1; 0]; [4; 0; 3]]%Z [1; 1; 5]%Z.
  #[local] Instance presented : presents Pi. Proof. present_integers Pi. Qed.

  Example verdicts : ~ PRC Pi /\ DRC Pi.
  Proof.
    split; [now apply (prc_fails (sqrt_of 1 2) (mix 1 1 1) 2 (mix 1 1 0))|].
    apply (drc_holds the_square (sqrt_of 1 2) (mix 1 1 1) (sqrt_of 8 25) [at_ 1 1; at_ 1 (-1)]);
      [reflexivity| |reflexivity].
    now apply (radius_sound the_square).
  Qed.
End PRC_fails.

Module DRC_fails.
  Definition Pi := normalised (columns [[1; 4; 2]; [0; 3; 1]; [0; 0; 2]] [0; 1]%nat).
  #[local] Instance data : atoms := three_atoms [[1; 0; 0]; [4; 3; 0]; [2; 1; 2]]%Z [1; 5; 3]%Z.
  #[local] Instance presented : presents Pi. Proof. present_integers Pi. Qed.

  Example verdicts : ~ DRC Pi /\ OMP Pi.
  Proof.
    split; [|now apply (omp_holds [mix 3 2 1])].
    now apply (drc_fails (sqrt_of 1 10) (mix 1 5 (-1)) 2 (mix 9 5 1) [0; 1]%nat [mix 1 1 0; mix 1 0 1]).
  Qed.
End DRC_fails.

Module OMP_fails.
  Definition Pi := normalised (columns [[1; 0; 2]; [0; 1; 2]; [0; 0; 1]] [0; 1]%nat).
  #[local] Instance data : atoms := three_atoms [[1; 0; 0]; [0; 1; 0]; [2; 2; 1]]%Z [1; 1; 3]%Z.
  #[local] Instance presented : presents Pi. Proof. present_integers Pi. Qed.

  Example verdicts : ~ OMP Pi /\ BP Pi.
  Proof.
    split; [now apply (omp_fails 2 (mix 1 1 1))|].
    now apply (bp_holds_disjoint [(one, integers [1; 0; -2]%Z); (one, integers [0; 1; -2]%Z)]).
  Qed.
End OMP_fails.

Module All_fail.
  Definition Pi := normalised (columns [[1; 0; 3]; [0; 1; 4]; [0; 0; 0]] [0; 1]%nat).
  #[local] Instance data : atoms := three_atoms [[1; 0; 0]; [0; 1; 0]; [3; 4; 0]]%Z [1; 1; 5]%Z.
  #[local] Instance presented : presents Pi. Proof. present_integers Pi. Qed.

  Example verdicts : ~ Theorem14 Pi /\ ~ PRC Pi /\ ~ DRC Pi /\ ~ OMP Pi /\ ~ BP Pi.
  Proof.
    generalize (theorem14_fails 2 0 eq_refl)
      (bp_fails (terms (mix 1 3 4)) [(2%nat, one)] (mix 1 1 1) eq_refl) (ladder Pi).
    tauto.
  Qed.
End All_fail.
