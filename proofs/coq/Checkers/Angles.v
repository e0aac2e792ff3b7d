(** * Cosines and sines of multiples of PI / 4 and PI / 6, as square roots

    Only a matrix that is written with angles needs this file. *)

From Coq Require Import Rtrigo_calc Rtrigo1.
From Certify Require Import Entries.

Definition half_root n := Times (Sqrt (Integer n)) (Inverse (Integer 2)).

(** The cosine of k PI / 12, for k from 0 to 11. *)
Definition table (k : Z) : option expression :=
  match k with
  | 0 => Some (half_root 4) | 2 => Some (half_root 3) | 3 => Some (half_root 2) | 4 => Some (half_root 1)
  | 6 => Some (Integer 0)
  | 8 => Some (Opposite (half_root 1)) | 9 => Some (Opposite (half_root 2)) | 10 => Some (Opposite (half_root 3))
  | _ => None
  end%Z.

Lemma table_spec k e : table k = Some e -> cos (IZR k * PI / 12) = denote e.
Proof.
  assert (H4 : sqrt 4 = 2) by (apply sqrt_lem_1; lra).
  assert (H2 : 1 / sqrt 2 = sqrt 2 / 2).
  { pose proof Rlt_sqrt2_0. rewrite <- (sqrt_sqrt 2) at 3 by lra. field. lra. }
  assert (Hat : forall x y c, x = y -> cos y = c -> cos x = c) by congruence.
  assert (Hmirror : forall x y c, x = - y + PI -> cos y = c -> cos x = - c).
  { intros x y c -> <-. now rewrite neg_cos, cos_neg. }
  destruct k as [|k|]; [|do 4 (try destruct k as [k|k|])|]; try discriminate; intros [= <-]; cbn [denote half_root].
  all: rewrite ?H4, ?sqrt_1; fold (sqrt 2 / 2); rewrite <- ?H2.
  all: first
    [ apply (Hat _ 0); [lra|rewrite cos_0; lra]
    | apply (Hat _ (PI / 2)); [lra|apply cos_PI2]
    | apply (Hat _ (PI / 3)); [lra|apply cos_PI3] | apply (Hmirror _ (PI / 3)); [lra|apply cos_PI3]
    | apply (Hat _ (PI / 4)); [lra|apply cos_PI4] | apply (Hmirror _ (PI / 4)); [lra|apply cos_PI4]
    | apply (Hat _ (PI / 6)); [lra|apply cos_PI6] | apply (Hmirror _ (PI / 6)); [lra|apply cos_PI6] ].
Qed.

(** The cosine of (k + 12 turns) PI / 12. *)
Fixpoint cosine (k : Z) (turns : nat) : option expression :=
  match turns with O => table k | S turns => option_map Opposite (cosine k turns) end.

Lemma cosine_spec k turns : forall e, cosine k turns = Some e -> cos (IZR k * PI / 12 + INR turns * PI) = denote e.
Proof.
  induction turns as [|turns IH]; cbn [cosine]; intros e.
  - intros <-%table_spec. f_equal. cbn. ring.
  - destruct (cosine k turns) as [c|]; [|easy]. intros [= <-].
    cbn [denote]. rewrite <- (IH c), <- neg_cos, S_INR by easy.
    f_equal. ring.
Qed.

Definition twelfths (k : Z) := cosine (Z.abs k mod 12) (Z.to_nat (Z.abs k / 12)).

Theorem cos_twelfths x k e : twelfths k = Some e -> x = IZR k * PI / 12 -> cos x = denote e.
Proof.
  intros <-%cosine_spec ->. rewrite INR_IZR_INZ, Z2Nat.id by (apply Z.div_pos; lia).
  transitivity (cos (IZR (Z.abs k) * PI / 12)).
  - rewrite abs_IZR. unfold Rabs. destruct Rcase_abs; [rewrite <- cos_neg|]; f_equal; lra.
  - rewrite (Z.div_mod (Z.abs k) 12) at 1 by easy. rewrite plus_IZR, mult_IZR. f_equal. lra.
Qed.

Theorem sin_twelfths x k e : twelfths (6 - k) = Some e -> x = IZR k * PI / 12 -> sin x = denote e.
Proof. intros H ->. rewrite <- cos_shift. apply (cos_twelfths _ _ _ H). rewrite minus_IZR. lra. Qed.

(** Replace [cos x] or [sin x] in the goal, given that x is k PI / 12. *)
Ltac replace_cos x k := rewrite ?(cos_twelfths x k _ eq_refl ltac:(lra)).
Ltac replace_sin x k := rewrite ?(sin_twelfths x k _ eq_refl ltac:(lra)).
